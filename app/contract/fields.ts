// What several calls take.
import { z } from 'zod';
import { COVERINGS } from '../domain/faces/condition.ts';

export const id = z.int().positive();
export const name = z.string().max(1000);
export const page = { offset: z.int().nonnegative(), limit: z.int().positive().max(500) };
/** Stands for files that the user dropped, pasted or picked. The page never names a path. */
export const selection = z.uuid();
export const nothing = z.strictObject({});
const only = z.boolean();
export const filter = z
  .strictObject({
    covering: z.enum(COVERINGS),
    minEyeDistance: id,
    sharp: only,
    frontal: only,
    suitable: only,
    standingOut: only,
    fresh: only,
    exhibit: name,
    camera: name,
    recordedFrom: name,
    recordedTo: name,
    correctedFrom: name,
    correctedTo: name,
    frameFrom: z.int(),
    frameTo: z.int(),
    grouped: only,
  })
  .partial();
/** One that the workspace lists. The page never names a path. */
export const model = z.string().regex(/^\w[\w.-]*$/);

export const provenance = z.strictObject({ exhibit: name, camera: name, clockOffset: name }).partial();
export const details = provenance.extend({ from: name.optional(), to: name.optional() });

export const secret = z.string().max(1000);
