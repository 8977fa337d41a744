import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { OWNER_ONLY, WITH_GROUP } from '../formats/files/files.ts';
import { ownPaths } from '../formats/files/workspace-layout.ts';

function within(path: string): string[] {
  return statSync(path).isDirectory()
    ? [path, ...readdirSync(path).flatMap((name) => within(join(path, name)))]
    : [path];
}

/** Opens a workspace's folder and files to one operating-system group, or with none to their owner alone. */
export function shareWith(folder: string, group: string | null): void {
  if (process.platform === 'win32') throw new Error("On Windows, set the folder's permissions in its Properties.");
  const own = ownPaths(folder).filter((path) => existsSync(path));
  const modes = group === null ? OWNER_ONLY : WITH_GROUP;
  if (group !== null) {
    execFileSync('chgrp', ['--', group, folder], { stdio: 'pipe' });
    execFileSync('chgrp', ['-R', '--', group, ...own], { stdio: 'pipe' });
  }
  for (const path of [folder, ...own.flatMap(within)])
    chmodSync(path, statSync(path).isDirectory() ? modes.folder : modes.file);
}
