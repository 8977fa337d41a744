import { existsSync } from 'node:fs';
import { listFiles } from '../../formats/files/sources.ts';
import { ownPaths } from '../../formats/files/workspace-layout.ts';

/** The files that a user's paths stand for. One missing path among others gets a receipt; nothing at all is a mistake. */
export async function listGiven(workspace: string, paths: string[]): Promise<string[]> {
  if (!paths.some((path) => existsSync(path))) throw new Error(`There is no such file or folder: ${paths.join(', ')}`);
  const files = await listFiles(paths, ownPaths(workspace));
  if (files.length === 0) throw new Error(`There are no files in ${paths.join(', ')}.`);
  return files;
}
