// The files that a user has named. For a seat they lie on another computer: it lists them there, and sends copies.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import type { Rejection } from '../../domain/shared/receipts.ts';
import { FILE_NAME } from '../../domain/shared/seats.ts';
import { listFiles } from '../../formats/files/sources.ts';
import { ownPaths } from '../../formats/files/workspace-layout.ts';
import type { Context } from '../context.ts';

/** What came with a seat's call. */
export interface Sent {
  listings: { paths: string[]; listing: unknown }[];
  /** By each file's name on the seat: where its copy lies here, or why there is none. */
  copies: Map<string, string | Rejection>;
}

/** Turns paths into what a call works on, such as a sheet into its rows. It runs where the files are. */
export interface Lister<Listing> {
  list(paths: string[], workspace?: string): Promise<Listing>;
  /** Checks a listing that a seat has made. */
  schema: z.ZodType<Listing>;
  /** The files that the call then reads. */
  filesOf(listing: Listing): string[];
}

const NOT_SENT: Rejection = { status: 'unreadable', reason: 'It was not sent to the server.' };

/** Every file in or at the paths. One missing path among others gets a receipt; nothing at all is a mistake. */
export const EVERY_FILE: Lister<string[]> = {
  async list(paths, workspace) {
    if (!paths.some((path) => existsSync(path)))
      throw new Error(`There is no such file or folder: ${paths.join(', ')}`);
    const files = await listFiles(paths, workspace ? ownPaths(workspace) : []);
    if (files.length === 0) throw new Error(`There are no files in ${paths.join(', ')}.`);
    return files;
  },
  schema: z.array(FILE_NAME),
  filesOf: (files) => files,
};

export async function listGiven<Listing>(context: Context, lister: Lister<Listing>, paths: string[]): Promise<Listing> {
  if (!context.seat) return lister.list(paths, context.settings.workspace);
  const sent = context.sent?.listings.find((each) => each.paths.join('\0') === paths.join('\0'));
  const { data, error } = lister.schema.safeParse(sent?.listing);
  if (error) throw new Error(`The listing that came with these files is not valid. ${z.prettifyError(error)}`);
  return data;
}

/** Where this process can read a file of a listing. A seat's name for a file is never taken for a path here. */
export function locateGiven({ seat, sent }: Pick<Context, 'seat' | 'sent'>, name: string): string | Rejection {
  return seat ? (sent?.copies.get(name) ?? NOT_SENT) : name;
}
