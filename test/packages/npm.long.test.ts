import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { photoOf } from '../support/drawn.ts';
import { scratch } from '../support/files.ts';
import { ROOT } from '../support/real.ts';
import { seededSite } from '../support/site.ts';

/** npm packs the file that `main` names if it is built, and the first command writes `out` anew. */
function contentsOf(folder) {
  const files = globSync('**', { cwd: folder, withFileTypes: true, exclude: ['node_modules', 'out'] });
  const paths = files.filter((each) => each.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), hash('sha1', readFileSync(path))]));
}

test.runIf(process.platform !== 'win32')('npm installs a command that searches, from git or the tarball', async () => {
  const site = seededSite();
  // As in a new shell: none of this project's npm settings, and the machine's own Node, however old.
  const inherited = Object.entries(site.env).filter(([name]) => !/^(npm_|NODE_ENV$|VITEST)/.test(name));
  const path = site.env.PATH.split(delimiter).filter((folder) => !folder.startsWith(ROOT));
  const env = { ...Object.fromEntries(inherited), PATH: path.join(delimiter) };
  const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout;

  // The working tree, so that what is not yet committed is tested too.
  const repository = scratch();
  const git = (...args) => run(ROOT, 'git', `--git-dir=${repository}`, '--work-tree=.', ...args);
  await run(repository, 'git', 'init', '--bare');
  await git('add', '--all');
  await git('-c', 'user.name=Test', '-c', 'user.email=', 'commit', '--no-gpg-sign', '--message=Test');

  const project = scratch();
  const packed = scratch();
  await run(project, 'npm', 'install', `git+${pathToFileURL(repository).href}`);

  // From here on npm treats both alike, so the tarball need not be installed too.
  const tarball = (await run(ROOT, 'npm', 'pack', '--pack-destination', packed)).trim();
  await run(packed, 'tar', '-xzf', tarball);
  const installed = contentsOf(join(project, 'node_modules', 'likeness'));
  expect(Object.keys(installed)).toContain('bin/likeness');
  expect(contentsOf(join(packed, 'package'))).toEqual(installed);

  site.put('id.png', await photoOf(2));
  for (const person of [1, 2, 3]) site.put(`stills/${person}.png`, await photoOf(person, 1));
  const command = join(project, 'node_modules', '.bin', 'likeness');
  const { candidates } = JSON.parse(await run(site.folder, command, '--json', 'search', 'id.png', 'stills'));
  expect(candidates).toHaveLength(3);
  expect(candidates[0].file).toBe(join(site.folder, 'stills', '2.png'));
});
