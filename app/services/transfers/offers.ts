// How a seat gets the handles that calls take in place of paths, and how the bytes then move.
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { z } from 'zod';
import { may, PERMISSIONS } from '../../domain/accounts/access.ts';
import { found } from '../../domain/shared/errors.ts';
import { MOST } from '../../domain/shared/file-kinds.ts';
import { cleanName } from '../../domain/shared/names.ts';
import { FILE_NAME, MOST_FILES, OFFERED_FILE } from '../../domain/shared/seats.ts';
import { count } from '../../domain/shared/wording.ts';
import type { Upload } from '../../store/shared/uploads.ts';
import { belongsTo } from '../accounts/access.ts';
import { rightsTo } from '../accounts/roster-rights.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { lackOfDiskSpace } from '../shared/disk-space.ts';
import { ID, NAME } from '../shared/fields.ts';
import type { Destination } from './transfers.ts';

/** Of these, the files that the destination holds. Nobody is told anything of a case that they cannot import into. */
export function heldIn(
  context: Context,
  { galleryId, caseName, rosterName }: Destination,
  hashes: string[],
): Set<string> {
  const { actor } = context;
  return context.read((store) => {
    const roster = rosterName && store.rosters.named(rosterName);
    if (roster && rightsTo(store, actor, roster.id).includes('keep'))
      return new Set(
        hashes.filter(
          (sha256) => store.rosterEntries.holds(roster.id, sha256) || store.rosterDrafts.holds(roster.id, sha256),
        ),
      );
    const caseId = galleryId
      ? store.galleries.caseOf(galleryId)
      : caseName?.trim() && store.cases.named(cleanName(caseName))?.id;
    if (!caseId || !may(actor, 'investigate') || !belongsTo(store, actor, caseId)) return new Set();
    return new Set(hashes.filter((sha256) => store.cases.fileName(caseId, sha256) !== undefined));
  });
}

function requireSeat({ seat }: Context): void {
  if (!seat) throw new Error('This is for a seat of a server.');
}

const OFFER = {
  files: z
    .array(OFFERED_FILE)
    .max(MOST_FILES, `One drop can have at most ${count(MOST_FILES, 'file')}. Bring them in parts.`),
  paths: z.array(z.string()).optional().describe("What the user named. By default, the files' names."),
  listing: z.unknown().optional().describe("A sheet's rows, for a call that takes a sheet."),
  galleryId: ID.optional().describe('As the call will have it. What its case holds is not wanted again.'),
  caseName: NAME.optional().describe('The same, for a call that names its case.'),
  rosterName: NAME.optional().describe('The same, for a call that names a standing roster.'),
  needs: z.enum(PERMISSIONS).optional().describe('What the call will need, to be refused before the upload.'),
};

/** @returns a handle for one call, and the files to upload first, each with the byte to go on from */
export const offerFiles = defineCall(
  'signedIn',
  OFFER,
  async (context, { files, paths, listing, needs, ...destination }) => {
    requireSeat(context);
    if (needs) context.permit(needs);
    const accountId = context.actor.id!;
    const readable = files.filter((file) => 'sha256' in file);
    const pastedBytes = readable.reduce((sum, { bytes, pasted }) => sum + (pasted ? bytes : 0), 0);
    if (pastedBytes > MOST.pictureMegabytes * 1e6)
      throw new Error(`At most ${MOST.pictureMegabytes} MB can be pasted at once.`);

    const uploads = new Map(
      readable.map(({ name, sha256, bytes }): [string, Upload] => [sha256, { accountId, name, sha256, bytes }]),
    );
    // A stored file that has been damaged is wanted again, which mends it.
    await pMap(
      heldIn(context, destination, [...uploads.keys()]),
      async (sha256) => (await context.originals.check(sha256)) === 'whole' && uploads.delete(sha256),
      { concurrency: 4 },
    );
    const wanted = [...uploads.values()].flatMap((upload) => {
      const offset = context.uploads.offsetOf(upload);
      return offset === undefined ? [] : { sha256: upload.sha256, offset, bytes: upload.bytes };
    });
    const lack = lackOfDiskSpace(
      context,
      wanted.reduce((sum, { bytes, offset }) => sum + bytes - offset, 0),
    );
    if (lack) throw new Error(`Nothing was sent. ${lack}`);

    const names = files.flatMap((file) => ('pasted' in file && file.pasted ? [] : file.name));
    const offer = { files, uploads, destination, paths: paths ?? names, listing: listing ?? names };
    return { handle: context.transfers.open(context, { way: 'in', ...offer }), wanted };
  },
);

/** @returns a handle for a call that writes a file, under which the file can then be downloaded */
export const reserveOutput = defineCall(
  'signedIn',
  { name: FILE_NAME.describe('Its ending chooses the format.') },
  (context, { name }) => {
    requireSeat(context);
    return context.transfers.open(context, { way: 'out', name });
  },
);

export function uploadIn(context: Context, handle: string, sha256: string): Upload {
  context.permit('signedIn');
  const transfer = context.transfers.require(context, handle);
  return found(transfer.way === 'in' ? transfer.uploads.get(sha256) : undefined, 'file in that offer');
}

/** @param index of the files that the call wrote, in the order of their names */
export function download(context: Context, handle: string, index: number, offset: number) {
  context.permit('signedIn');
  const transfer = context.transfers.require(context, handle);
  const { folder, timer } = found(transfer.way === 'out' ? transfer.written : undefined, 'written file');
  const path = join(folder, found(readdirSync(folder).toSorted()[index], 'written file'));
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of createReadStream(path, { start: offset, highWaterMark: 1 << 18 })) {
      timer.refresh();
      yield chunk;
    }
  }
  return { bytes: Math.max(0, statSync(path).size - offset), chunks: chunks() };
}
