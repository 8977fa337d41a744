import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Calibration } from '../../domain/error-rates.ts';
import { writeDurably } from '../files.ts';
import { readJson } from './catalogue.ts';

const baseline = z.object({ median: z.number(), spread: z.number().positive() });

const calibration: z.ZodType<Calibration> = z.object({
  towers: z.object({ id: z.string(), spot: z.string() }),
  data: z.object({ people: z.int(), images: z.int(), pairs: z.int() }),
  ceiling: z.number(),
  cautious: baseline,
  mildest: baseline,
  tail: z.array(z.tuple([z.number(), z.number().positive().max(1)])).min(2),
});

export function calibrationPath(folder: string, model: string): string {
  return join(folder, 'calibrations', `${basename(model)}.json`);
}

/** The first calibration in `folders` that was measured with these very towers. */
export function findCalibration(folders: string[], model: string, towers: Calibration['towers']): Calibration | null {
  const present = folders.map((folder) => calibrationPath(folder, model)).filter((path) => existsSync(path));
  return (
    present.map((path) => readJson(path, calibration)).find((each) => isDeepStrictEqual(each.towers, towers)) ?? null
  );
}

export function saveCalibration(path: string, value: Calibration): Promise<void> {
  return writeDurably(path, `${JSON.stringify(value)}\n`);
}
