// What several calls take.
import { z } from 'zod';
import { COVERINGS } from '../../domain/faces/condition.ts';
import { FILE, outputPath } from './file-fields.ts';
import type { ArchiveKind } from '../../formats/archive/format.ts';
import { claimSealed } from '../../formats/archive/write.ts';

export const ID = z.int().positive();
export const NAME = z.string().max(1000);
export const SECRET = z.string().max(1000);
export const FLAG = z.boolean().optional();
export const ROLE = z.enum(['id', 'spot']);
export const PAGE = { offset: z.int().nonnegative(), limit: z.int().positive().max(500) };

export const CANDIDATE = { searchId: ID, faceId: ID };

export const SEEN = z
  .record(z.string(), z.unknown())
  .optional()
  .describe('The values that are being replaced, as they were read. If one has changed since, nothing is saved.');

/** An encrypted file to read. */
export const SEALED = { file: FILE, passphrase: SECRET };

/** An encrypted file to write. */
export function sealedOutput(kind: ArchiveKind) {
  return { file: outputPath((path, { passphrase }) => claimSealed({ path, passphrase }, kind)), passphrase: SECRET };
}

export const FILTER = z
  .strictObject({
    covering: z.enum(COVERINGS),
    minEyeDistance: ID,
    sharp: FLAG,
    frontal: FLAG,
    suitable: FLAG,
    standingOut: FLAG,
    fresh: FLAG,
    exhibit: NAME,
    camera: NAME,
    recordedFrom: NAME,
    recordedTo: NAME,
    correctedFrom: NAME,
    correctedTo: NAME,
    frameFrom: z.int(),
    frameTo: z.int(),
    grouped: FLAG,
  })
  .partial();

export const PROVENANCE = z
  .strictObject({ exhibit: NAME, camera: NAME, clockOffset: NAME, clockShowed: NAME, trueTime: NAME })
  .partial();

/** With the part of each video to search. */
export const DETAILS = PROVENANCE.extend({ from: NAME.optional(), to: NAME.optional() });
