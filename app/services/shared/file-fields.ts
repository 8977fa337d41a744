// The fields that stand for a user's files, each with how those files cross between a seat and its server.
import { resolve } from 'node:path';
import { z } from 'zod';
import type { Output } from '../../formats/files/outputs.ts';
import { EVERY_FILE, type Lister } from './given-files.ts';
import { handleOfFiles, onePath } from './grants.ts';

export type Crossing =
  /** The seat lists and sends the files. The call gets the seat's own paths, for `listGiven` and `locateGiven`. */
  | { way: 'listed'; lister: Lister<any> }
  /** The seat sends one file, or a folder's, and the call gets the path of the copy. */
  | { way: 'copied'; isFolder?: boolean; isPreview?: boolean }
  /** The call writes on the server, and the seat fetches that into the places that it has claimed beforehand. */
  | { way: 'fetched'; claim(path: string, input: any): Promise<Output[]> };

const crossings = new WeakMap<z.core.$ZodType, Crossing>();

function crossing<Field extends z.ZodType>(field: Field, how: Crossing): Field {
  crossings.set(field, how);
  return field;
}

export function crossingOf(field: z.core.$ZodType): Crossing | undefined {
  return crossings.get(field instanceof z.ZodOptional ? field.unwrap() : field);
}

export function listedPath(lister: Lister<any>) {
  return crossing(onePath(), { way: 'listed', lister });
}

export function listedPaths(lister: Lister<any>) {
  return crossing(handleOfFiles(), { way: 'listed', lister });
}

/** Files and folders, and pasted images. */
export const FILES = listedPaths(EVERY_FILE);
export const FILE_OR_FOLDER = listedPath(EVERY_FILE);

export const FILE = crossing(onePath(), { way: 'copied' });
/** For a first look at a file, after which its handle is still good. */
export const FILE_TO_PREVIEW = crossing(onePath(false), { way: 'copied', isPreview: true });
/** Its files' names count for no more than their endings. */
export const FOLDER = crossing(onePath(), { way: 'copied', isFolder: true });

/**
 * A file to write. Its path is absolute, since a job may be resumed from another folder.
 * @param claim checks the place, or several in the order of their names, as the call itself does
 */
export function outputPath(claim: (path: string, input: any) => Promise<Output | Output[]>) {
  return crossing(
    onePath().transform((path) => resolve(path)),
    { way: 'fetched', claim: async (path, input) => [await claim(path, input)].flat() },
  );
}
