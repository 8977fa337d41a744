// Copies ffmpeg and ffprobe with all that they load, so that they run on a machine that has none of it.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, globSync, realpathSync } from 'node:fs';
import { cp, writeFile } from 'node:fs/promises';
import { basename, delimiter, dirname, join } from 'node:path';
import { sharedLibrariesOf } from './shared-libraries.ts';

const PROGRAMS = ['ffmpeg', 'ffprobe'].map((name) => (process.platform === 'win32' ? `${name}.exe` : name));
/** Holds the real programs, behind the scripts that start them. */
const CARRIED = 'carried';

function copy(path: string, folder: string, name = basename(path)): Promise<void> {
  return cp(path, join(folder, name), { dereference: true, recursive: true });
}

/** The C library and its loader go too, so that the other machine's distribution does not matter. */
async function copyForLinux(program: string, to: string): Promise<void> {
  const libraries = sharedLibrariesOf(realpathSync(program));
  const loader = libraries.map((path) => basename(path)).find((name) => name.startsWith('ld-'));
  if (!loader) return copy(program, to);
  for (const path of [program, ...libraries]) {
    if (!existsSync(join(to, CARRIED, basename(path)))) await copy(path, join(to, CARRIED));
  }
  const script = `#!/bin/sh
here="\${0%/*}/${CARRIED}"
exec "$here/${loader}" --library-path "$here" "$here/${basename(program)}" "$@"
`;
  await writeFile(join(to, basename(program)), script, { mode: 0o755 });
}

/** Its libraries would have to be renamed and signed again, so only a build that needs none is taken. */
function copyForMac(program: string, to: string): Promise<void> {
  const libraries = execFileSync('otool', ['-L', program], { encoding: 'utf8' });
  if (/^\t(?!\/usr\/lib\/|\/System\/)/m.test(libraries)) {
    throw new Error(`${program} needs libraries of this Mac. Set LIKENESS_FFMPEG to the folder of a static build.`);
  }
  return copy(program, to);
}

async function copyForWindows(program: string, to: string): Promise<void> {
  const cwd = dirname(realpathSync(program));
  for (const path of [program, ...globSync('*.dll', { cwd }).map((name) => join(cwd, name))]) await copy(path, to);
}

/** @param from the folder with both programs; without one, the system's path is searched */
export async function copyFfmpeg(from: string | undefined, to: string): Promise<void> {
  const folders = from ? [from] : (process.env.PATH ?? '').split(delimiter);
  const folder = folders.find((each) => PROGRAMS.every((name) => existsSync(join(each, name))));
  if (!folder)
    throw new Error('ffmpeg and ffprobe were not found. Install them, or set LIKENESS_FFMPEG to their folder.');
  const copyOne =
    process.platform === 'darwin' ? copyForMac : process.platform === 'win32' ? copyForWindows : copyForLinux;
  if (existsSync(join(folder, CARRIED))) await copy(folder, to, '.');
  else for (const name of PROGRAMS) await copyOne(join(folder, name), to);
  checkFfmpeg(to);
}

export function checkFfmpeg(folder: string): void {
  for (const name of PROGRAMS) {
    const { error, stdout, stderr } = spawnSync(join(folder, name), ['-version'], { encoding: 'utf8' });
    if (error || !/^ff\w+ version/.test(stdout)) {
      throw new Error(`The copy of ${name} in ${folder} does not run. ${error?.message ?? stderr.trim()}`);
    }
  }
}
