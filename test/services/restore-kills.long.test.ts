import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, globSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openWorkspace } from '../../app/store/workspace.ts';
import { photoOf } from '../support/drawn.ts';
import { ROOT } from '../support/real.ts';
import { desk, PASSWORD as passphrase } from '../support/team.ts';

function stateOf(folder) {
  const { database, store } = openWorkspace(folder);
  onTestFinished(() => database.close());
  const stored = globSync('originals/*/*', { cwd: folder }).map((path) => basename(path));
  expect([stored.toSorted(), store.audit.verify().fault]).toEqual([store.erasure.originals().toSorted(), null]);
  expect(globSync('staging/*', { cwd: folder })).toEqual([]);
  return {
    cases: store.cases
      .list()
      .map(({ name }) => name)
      .join(),
    models: globSync('retrained-models/*/card.json', { cwd: folder }).join(),
    last: store.audit.log().last()!.action,
  };
}

test('a restore that is killed has happened whole or not at all, is in the log, and leaves no photo behind', async () => {
  const source = desk();
  const { stills } = await source.searchedCase(source.solo, 'Backed up');
  for (let person = 100; person < 200; person++) source.site.put(`more/${person}.png`, await photoOf(person));
  await source.bring(source.solo, stills, 'more');
  source.site.put('home/workspace/retrained-models/retrained-1/card.json', '{}');
  await source.solo('backUp', { passphrase, file: source.pick('backup') });
  const { site, solo, searchedCase } = desk();
  await searchedCase(solo, 'Here', 20);
  site.put('home/workspace/retrained-models/retrained-2/card.json', '{}');

  const before = { cases: 'Here', models: 'retrained-models/retrained-2/card.json', last: 'restore-begun' };
  const after = { cases: 'Backed up', models: 'retrained-models/retrained-1/card.json', last: 'restore' };
  const copy = join(site.folder, 'copy');
  const stored = () => globSync('originals/*/*', { cwd: copy }).length;
  const seen = new Set();
  // From its first photo on, then ever later after its last, which is when it commits.
  const moments = [[10, 0], [60, 0], ...[0, 2, 5, 10, 15, 20, 30, 45, 70, 300].map((wait) => [118, wait])];
  for (const [photos, wait] of moments) {
    rmSync(copy, { recursive: true, force: true });
    cpSync(site.workspace, copy, { recursive: true });
    const args = [
      join(ROOT, 'bin', 'likeness'),
      '--workspace',
      copy,
      'restore',
      join(source.site.folder, 'backup'),
      '--yes',
    ];
    const child = spawn(process.execPath, args, {
      env: { ...site.env, LIKENESS_PASSPHRASE: passphrase },
      stdio: 'ignore',
    });
    const exited = once(child, 'exit');
    await vi.waitUntil(() => child.exitCode !== null || stored() >= photos, { interval: 1, timeout: 60_000 });
    await setTimeout(wait);
    child.kill('SIGKILL');
    await exited;
    const state = stateOf(copy);
    expect([before, after]).toContainEqual(state);
    seen.add(state.last);
  }
  expect(seen.size).toBe(2);
});

test('models that a committed restore had not moved in yet follow when the workspace is next opened', () => {
  const { site } = desk();
  const { database } = openWorkspace(site.workspace);
  const staged = '999999999 00000000-0000-4000-8000-000000000000';
  site.put(`home/workspace/staging/${staged}/models/retrained-1/card.json`, '{}');
  site.put('home/workspace/retrained-models/retrained-2/card.json', '{}');
  database.run('UPDATE policy SET restored_from = ?', staged);
  database.close();
  openWorkspace(site.workspace).database.close();
  expect(globSync('{retrained-models,staging}/*', { cwd: site.workspace })).toEqual(['retrained-models/retrained-1']);
});
