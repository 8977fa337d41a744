// What several calls take.
import { z } from 'zod';
import { COVERINGS } from '../../domain/faces/condition.ts';
import { PATH } from './grants.ts';

export const ID = z.int().positive();
export const NAME = z.string().max(1000);
export const SECRET = z.string().max(1000);
export const FLAG = z.boolean().optional();
export const ROLE = z.enum(['id', 'spot']);
export const PAGE = { offset: z.int().nonnegative(), limit: z.int().positive().max(500) };

/** An encrypted file. */
export const SEALED = { file: PATH, passphrase: SECRET };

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

export const PROVENANCE = z.strictObject({ exhibit: NAME, camera: NAME, clockOffset: NAME }).partial();

/** With the part of each video to search. */
export const DETAILS = PROVENANCE.extend({ from: NAME.optional(), to: NAME.optional() });
