import { existsSync, globSync, readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../app/store/migrations/index.ts';
import { Database } from '../../app/store/shared/database.ts';
import { openWorkspace } from '../../app/store/workspace.ts';
import { put, scratch } from '../support/files.ts';

const FIRST = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')";

function version(path, migrations) {
  const database = new Database(path, migrations);
  const state = { ...database.get<object>('PRAGMA user_version'), notes: database.all('SELECT * FROM notes') };
  database.close();
  return state;
}

test('each migration runs once, a failed one leaves no trace, and a newer database is refused', () => {
  const path = join(scratch(), 'test.sqlite');
  expect(version(path, [FIRST])).toEqual({ user_version: 1, notes: [{ text: 'kept' }] });
  expect(() => version(path, [FIRST, 'DELETE FROM notes; NOT SQL'])).toThrow('syntax');
  expect(version(path, [FIRST, 'ALTER TABLE notes ADD extra'])).toEqual({
    user_version: 2,
    notes: [{ text: 'kept', extra: null }],
  });
  expect(() => version(path, [FIRST])).toThrow('newer Likeness');
});

test('a workspace is durable, and a damaged one is named', () => {
  const { database } = openWorkspace(scratch());
  expect(['journal_mode', 'synchronous', 'fullfsync'].map((name) => database.get(`PRAGMA ${name}`))).toEqual([
    { journal_mode: 'wal' },
    { synchronous: 2 },
    { fullfsync: 1 },
  ]);
  database.close();

  const damaged = scratch();
  put(damaged, 'likeness.sqlite', 'something else, and long enough to pass for a header');
  expect(() => openWorkspace(damaged)).toThrow(`The workspace ${damaged} cannot be opened: file is not a database`);
});

test('a workspace from before conditions keeps its faces and scores', () => {
  const folder = scratch();
  const old = new Database(join(folder, 'likeness.sqlite'), MIGRATIONS.slice(0, 1));
  for (const row of [
    "cases VALUES (1, 'Case', '', '')",
    "galleries VALUES (1, 1, 'spot', 'Stills')",
    "originals VALUES ('a', 1, 9, 9, NULL)",
    "detections VALUES (1, 'a', 'detector')",
    "faces VALUES (1, 1, '[0,0,9,9]', '[]', 1)",
    `models VALUES (1, 'y1', 'k', 'k', '{"tail":[]}'), (2, 'y1', 'k', 'k', '{}')`,
    `searches VALUES (1, 1, NULL, 1, 2, 1, 1, '{"median":0}', '', '')`,
    'scores VALUES (1, 1, 0.5)',
  ])
    old.run(`INSERT INTO ${row}`);
  old.close();
  const { database, store } = openWorkspace(folder);
  expect(store.searches.get(1)).toMatchObject({
    faces: 1,
    standingOut: 0,
    rating: null,
    model: { name: 'y1', calibration: null },
  });
  expect(store.scores.ranked(1, { offset: 0, limit: 9 })).toMatchObject([{ faceId: 1, score: 0.5 }]);
  expect(store.promotions.kept()).toBe('y1');
  expect(store.faces.get(1)).toMatchObject({ box: [0, 0, 9, 9], condition: null });
  database.close();
});

test('a copy onto a database that is being written waits for its turn', async () => {
  const folder = scratch();
  const migrations = [FIRST];
  const [backup, live] = ['backup', 'live'].map((name) => new Database(join(folder, name), migrations));
  live.run('BEGIN IMMEDIATE');
  live.run("UPDATE notes SET text = 'later'");
  const committed = new Promise((resolve) => setTimeout(() => resolve(live.run('COMMIT')), 200));
  await Promise.all([backup.copyTo(join(folder, 'live')), committed]);
  expect(live.all('SELECT * FROM notes')).toEqual([{ text: 'kept' }]);
  for (const each of [backup, live]) each.close();
});

test.runIf(process.platform === 'linux')("SQLite's temporary files stay in the workspace", () => {
  const folder = realpathSync(scratch());
  const { database } = openWorkspace(folder);
  database.run('CREATE TEMP TABLE large AS SELECT zeroblob(30000000)');
  const open = globSync('/proc/self/fd/*').flatMap((link) => (existsSync(link) ? readlinkSync(link) : []));
  expect(open.filter((path) => path.startsWith(folder) && path.endsWith('(deleted)'))).toHaveLength(1);
  database.close();
});

test('a parameter keeps its value and its index, and a literal stays as it is', () => {
  const database = new Database(join(scratch(), 'test.sqlite'), ['CREATE TABLE notes (text TEXT PRIMARY KEY)']);
  database.run('INSERT INTO notes VALUES (?), (?)', '007', "it's @who?");
  expect(database.all("SELECT text FROM notes WHERE text IN (@text, 'it''s @who?')", { text: '007' })).toHaveLength(2);
  expect(database.get('EXPLAIN QUERY PLAN SELECT * FROM notes WHERE text = ?', '007')).toMatchObject({
    detail: expect.stringMatching(/^SEARCH/),
  });
  database.close();
});
