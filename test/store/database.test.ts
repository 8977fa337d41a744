import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../app/store/database.ts';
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
  expect([database.get('PRAGMA journal_mode'), database.get('PRAGMA synchronous')]).toEqual([
    { journal_mode: 'wal' },
    { synchronous: 2 },
  ]);
  database.close();

  const damaged = scratch();
  put(damaged, 'likeness.sqlite', 'something else, and long enough to pass for a header');
  expect(() => openWorkspace(damaged)).toThrow(`The workspace ${damaged} cannot be opened: file is not a database`);
});
