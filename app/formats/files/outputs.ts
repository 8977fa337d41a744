// Files that are written where a user says. None goes into a workspace, and none replaces anything but its own kind.
import { existsSync, globSync, lstatSync, realpathSync, renameSync, statSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf } from '../../domain/shared/errors.ts';
import { nameWhenWhole, writeDurably } from './files.ts';
import { FOR_A_SEAT, isWorkspace, NAMES } from './workspace-layout.ts';

const IN_USE = 'Another program, such as Excel, may have it open. Close it there, or choose another name.';
const NO_ROOM = 'Its disk is full. Make room, or choose another place.';
const NOT_ALLOWED = 'You may not write there. Choose another place.';
const CAUSES: Record<string, string> = {
  EPERM: IN_USE,
  EBUSY: IN_USE,
  ENOSPC: NO_ROOM,
  EDQUOT: NO_ROOM,
  EACCES: NOT_ALLOWED,
  EROFS: NOT_ALLOWED,
  ENOTDIR: 'A part of its path is a file, not a folder.',
  ENAMETOOLONG: 'Its name is too long.',
};

function explained(path: string, error: unknown): unknown {
  const cause = CAUSES[codeOf(error)];
  return cause ? new Error(`${path} was not written. ${cause}`, { cause: error }) : error;
}

/** The path, and each folder above it. */
function upFrom(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...upFrom(dirname(path))];
}

/** @returns the absolute path, unless it leads into any workspace, by a link too */
export function outsideWorkspaces(typed: string): string {
  const path = resolve(typed);
  if (basename(dirname(path)) === FOR_A_SEAT && basename(resolve(path, '../../..')) === NAMES.staging) return path;
  const nearest = upFrom(path).find((each) => existsSync(each));
  const around = [...upFrom(path), ...(nearest ? upFrom(realpathSync(nearest)) : [])];
  const workspace = around.find(isWorkspace);
  if (workspace) throw new Error(`${path} is inside the workspace ${workspace}. Choose a place outside it.`);
  return path;
}

/** Changes when anything else takes the path, or writes to it. */
function occupantOf(path: string): string | undefined {
  const found = lstatSync(path, { throwIfNoEntry: false });
  return found && `${found.ino} ${found.size} ${found.mtimeMs}`;
}

/** Runs `place`, which gives a whole file its name. A transaction around it fails or commits with the file. */
export type Placing = (place: () => void) => void;

export interface Output {
  write(bytes: Uint8Array | string | AsyncIterable<Uint8Array>, placing?: Placing): Promise<void>;
}

/**
 * Checks a place before any work is done for it. An empty file, as `mktemp` makes, has nothing to lose.
 * @param kind as in "a report that Likeness wrote"
 * @param isOfKind asked of a file that is there already
 */
export async function claimOutput(
  typed: string,
  kind: string,
  isOfKind: (path: string) => boolean | Promise<boolean>,
): Promise<Output> {
  const path = outsideWorkspaces(typed);
  const taken = new Error(`${path} exists, and is not ${kind}, so it is not replaced. Choose another name.`);
  let occupant: string | undefined;
  try {
    occupant = occupantOf(path);
  } catch (error) {
    throw explained(path, error);
  }
  if (occupant) {
    const found = statSync(path, { throwIfNoEntry: false });
    const replaceable = found?.isFile() && (found.size === 0 || (await Promise.try(isOfKind, path).catch(() => false)));
    if (!replaceable) throw taken;
  }

  return {
    async write(bytes, placing = (place) => place()) {
      function move(temporary: string): void {
        if (occupantOf(path) !== occupant) throw new Error(`${path} has changed meanwhile, so it is not replaced.`);
        placing(() => renameSync(temporary, path));
      }
      await writeDurably(path, bytes, undefined, move).catch((error: unknown) => {
        throw explained(path, error);
      });
      // A write to this place that was killed has left its part beside it.
      const isPart = (name: string): boolean => nameWhenWhole(name) === basename(path) && name !== basename(path);
      for (const name of await readdir(dirname(path)).catch(() => []))
        if (isPart(name)) await rm(join(dirname(path), name), { force: true }).catch(() => {});
    },
  };
}

/**
 * Checks a folder that work is about to be written to. Whatever else it holds is left alone.
 * @param patterns match the names that the work writes, and so must not be taken
 * @returns its absolute path
 */
export function claimFolder(typed: string, patterns: string[]): string {
  const folder = outsideWorkspaces(typed);
  const [taken] = globSync(patterns, { cwd: folder });
  if (taken) throw new Error(`${join(folder, taken)} exists, and would be replaced. Choose another folder.`);
  return folder;
}
