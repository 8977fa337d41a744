import { spawnSync } from 'node:child_process';

/** On Linux: every library that a program or library loads, the loader included. None if it is linked statically. */
export function sharedLibrariesOf(binary: string): string[] {
  const { error, stdout } = spawnSync('ldd', [binary], { encoding: 'utf8' });
  if (error) throw error;
  const missing = /(\S+) => not found/.exec(stdout)?.[1];
  if (missing) throw new Error(`${binary} needs ${missing}, which this machine lacks.`);
  return Array.from(stdout.matchAll(/^\s*(?:\S+ => )?(\/.*) \(0x\w+\)$/gm), ([, path]) => path!);
}
