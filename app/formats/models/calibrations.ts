import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { KINDS } from '../../domain/faces/condition.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import type { Calibration } from '../../domain/statistics/error-rates.ts';
import { writeDurably } from '../files/files.ts';
import { claimOutput } from '../files/outputs.ts';
import { readJson } from './catalogue.ts';

const baseline = z.object({ median: z.number(), spread: z.number().positive() });

const table = z.object({
  ceiling: z.number(),
  typical: baseline,
  cautious: baseline,
  mildest: baseline,
  tail: z.array(z.tuple([z.number(), z.number().positive().max(1)])).min(2),
  genuine: z.array(z.number()),
  hardest: z.array(z.number()).optional(),
});

const tables = z.record(z.enum(KINDS), z.record(z.enum(KINDS), table));

const calibration: z.ZodType<Calibration> = z.object({
  towers: z.object({ id: z.string(), spot: z.string() }),
  data: z.object({ people: z.int(), images: z.int(), pairs: z.int() }),
  usualLength: z.number().positive().optional(),
  tables,
  footage: tables.optional(),
});

export function calibrationPath(folder: string, model: string): string {
  return join(folder, 'calibrations', `${basename(model)}.json`);
}

/** The one that comes with an adapter or a retrained model. */
export function ownCalibrationPath(folder: string): string {
  return join(folder, 'calibration.json');
}

function readCalibration(path: string): Calibration {
  try {
    return readJson(path, calibration);
  } catch (error) {
    throw new Error(`Delete this calibration, and make it again with "likeness calibrate". ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** The first of these files that was measured with these very towers. */
export function findCalibration(paths: string[], towers: Calibration['towers']): Calibration | null {
  const present = Iterator.from(paths).filter((path) => existsSync(path));
  return present.map(readCalibration).find((each) => isDeepStrictEqual(each.towers, towers)) ?? null;
}

function textOf(value: Calibration): string {
  return `${JSON.stringify(value)}\n`;
}

export function saveCalibration(path: string, value: Calibration): Promise<void> {
  return writeDurably(path, textOf(value));
}

/** @returns what saves a calibration in a place that the user has named */
export async function claimCalibration(path: string): Promise<(value: Calibration) => Promise<void>> {
  const output = await claimOutput(path, 'a calibration', (there) => Boolean(readJson(there, calibration)));
  return (value) => output.write(textOf(value));
}
