// What a user asks for by dropping files, or by naming them on the command line. Each call answers when the import has ended or is cancelled.
import type { Role } from '../../domain/faces/faces.ts';
import { unlessCancelled } from '../../domain/shared/errors.ts';
import type { Context } from '../context.ts';
import { createSearch } from '../search/start.ts';
import { defineCall } from '../shared/call.ts';
import { DETAILS, ID } from '../shared/fields.ts';
import { FILES, listedPath } from '../shared/file-fields.ts';
import { CASE_ROSTER, createImport, createRosterImport } from './create.ts';
import { firstFaceOf } from './probe.ts';
import { listReceipts } from './receipts.ts';
import { RUN_OPTIONS, runImport } from './run.ts';

export const importFiles = defineCall(
  'investigate',
  { galleryId: ID, files: FILES, details: DETAILS.optional(), watched: RUN_OPTIONS.watched },
  async (context, { galleryId, files, details, watched }) => {
    const importId = await createImport(context, galleryId, files, details);
    await runImport(context, { importId, watched }).catch(unlessCancelled);
    return importId;
  },
);

export const importRoster = defineCall(
  'investigate',
  { galleryId: ID, file: listedPath(CASE_ROSTER), details: DETAILS.optional(), ...RUN_OPTIONS },
  async (context, { galleryId, file, details, ...options }) => {
    const importId = await createRosterImport(context, galleryId, file, details);
    await runImport(context, { importId, ...options }).catch(unlessCancelled);
    return importId;
  },
);

/** The face to search with, or nothing if the import has several files or is not finished. It fails if the one file shows no face. */
export function soleProbeOf(context: Context, importId: number, role: Role) {
  const [receipt, another] = listReceipts(context, { importId, offset: 0, limit: 2 });
  if (another || !receipt?.status) return undefined;
  const probe = firstFaceOf(context, { importId });
  if (probe) return probe;
  throw new Error(`The ${role === 'id' ? 'ID photo' : 'still'} ${receipt.file} cannot be used. ${receipt.reason}`);
}

/**
 * Imports ID photos, and searches the stills of `searchIn` with the one face that they show.
 * @returns the search; or a face whose photo shows others, so that the user must pick; or neither, where there are several photos
 */
export const importAndSearch = defineCall(
  'investigate',
  { galleryId: ID, files: FILES, searchIn: ID, watched: RUN_OPTIONS.watched },
  async (context, { searchIn, ...given }): Promise<{ searchId?: number; undecided?: number }> => {
    const probe = soleProbeOf(context, await importFiles(context, given), 'id');
    if (!probe || probe.among > 1) return {};
    if (probe.undecided) return { undecided: probe.id };
    return { searchId: await createSearch(context, { galleryId: searchIn, probeFaceId: probe.id }) };
  },
);
