// No call takes a path. The program around the engine grants a handle for the files that its user has picked, dropped or
// typed, and a call's schema turns the handle back into them.
import { randomUUID } from 'node:crypto';

import { z } from 'zod';

export interface Selection {
  /** Files and folders. */
  paths: string[];
  /** Images that have no file, such as pasted ones. */
  images?: { name: string; bytes: Uint8Array }[];
}

const granted = new Map<string, Selection>();

export function grant(selection: Selection): string {
  const handle = randomUUID();
  granted.set(handle, selection);
  return handle;
}

/** For a seat, which passes files on. */
export function selectionAt(handle: unknown): Selection | undefined {
  return typeof handle === 'string' ? granted.get(handle) : undefined;
}

export function revoke(handle: string): void {
  granted.delete(handle);
}

export function handleOfFiles(usedUp = true) {
  return z
    .uuid()
    .refine((handle) => granted.has(handle), 'There is no such selection of files.')
    .transform((handle) => {
      const files = granted.get(handle)!;
      if (usedUp) granted.delete(handle);
      return files;
    });
}

export function onePath(usedUp = true) {
  return handleOfFiles(usedUp)
    .refine(({ paths }) => paths.length === 1, 'It takes one file or folder.')
    .transform(({ paths }) => paths[0]!);
}

/** A handle is good for one call. A call that needs this field is not open to seats; `file-fields.ts` has those that are. */
export const PATH = onePath();

/** For a first look at a file, after which its handle is still good. */
export const PATH_TO_PREVIEW = onePath(false);
