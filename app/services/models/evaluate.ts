import { basename, dirname, resolve } from 'node:path';
import { z } from 'zod';
import { TEST_CONDITIONS, treatmentFor } from '../../domain/faces/occlusion.ts';
import { unchecked, type Model } from '../../domain/models/models.ts';
import { keysOf } from '../../domain/shared/keyed.ts';
import type { Receipt } from '../../domain/shared/receipts.ts';
import { measure, type Metrics } from '../../domain/statistics/metrics.ts';
import { filesOf, type Trial } from '../../domain/statistics/trials.ts';
import { fingerprint } from '../../formats/datasets/people.ts';
import { PROTOCOLS } from '../../formats/datasets/protocols.ts';
import type { Context, Progress } from '../context.ts';
import { counter, defineJob } from '../jobs/define.ts';
import { FLAG } from '../shared/fields.ts';
import { PATH } from '../shared/grants.ts';
import { embedFiles, type Embedded, type Reading } from './embed-files.ts';

export const PROTOCOL_NAMES = keysOf(PROTOCOLS);

/** Every score of a trial is held at once, in 4 bytes, and then sorted in a copy. */
const MOST_PAIRS = 250e6;

export interface Evaluation extends Metrics {
  /** Of the images that gave no face. Their pairs stay in the count, with the lowest score. */
  receipts: Receipt[];
}

/** @param embeddedIds by the ID tower's key. Whoever runs one trial under several treatments hands one along. */
export async function runTrial(
  context: Context,
  model: Pick<Model, 'detector' | 'towers'>,
  trial: Trial,
  reading: Omit<Reading, 'pick'>,
  onProgress?: Progress,
  embeddedIds = new Map<string, Embedded[]>(),
): Promise<Evaluation> {
  if (!trial.folds && trial.id.length * trial.spot.length > MOST_PAIRS) {
    throw new Error(
      `${trial.id.length} ID photos and ${trial.spot.length} spots make more than ${MOST_PAIRS / 1e6} million pairs.`,
    );
  }
  const pick = trial.aligned ? 'whole' : 'central';
  const known = embeddedIds.get(model.towers.id.key);
  const files = { ...filesOf(trial), ...(known && { id: [] }) };
  const made = await embedFiles(
    context,
    { ...model, towers: unchecked(model.towers) },
    files,
    { located: new Map(), ...reading, pick },
    onProgress,
  );
  const id = known ?? made.id;
  const spot = made.spot;
  embeddedIds.set(model.towers.id.key, id);
  const receipts = [...new Set([...id, ...spot])].flatMap(({ receipt, embedding }) => (embedding ? [] : receipt));
  const unread = receipts.filter(({ status }) => status !== 'no-face');
  if (unread[0]) {
    throw new Error(
      `The data set is incomplete: ${unread.length} of its images cannot be read. ${unread[0].file}: ${unread[0].reason}`,
    );
  }
  return {
    ...measure(trial, { id: id.map(({ embedding }) => embedding), spot: spot.map(({ embedding }) => embedding) }),
    receipts,
  };
}

/** @returns also how many of the protocol's people the model was trained on, which flatter its figures */
export const evaluate = defineJob(
  { kind: 'measurement' },
  'administer',
  {
    protocol: z.enum(PROTOCOL_NAMES),
    folder: PATH,
    condition: z.enum(TEST_CONDITIONS),
    beforeDetection: FLAG,
    unseenStyle: FLAG,
  },
  async (
    context,
    { protocol, folder, condition, ...style },
    job,
  ): Promise<Evaluation & { model: string; trainedOn: number }> => {
    const trial = await PROTOCOLS[protocol](resolve(folder));
    const model = await context.models.model();
    const known = new Set(model.trainedOn);
    const people = new Set([...trial.id, ...trial.spot].map(({ file }) => fingerprint(basename(dirname(file)))));
    const trainedOn = people.intersection(known).size;
    return {
      model: model.name,
      trainedOn,
      ...(await runTrial(context, model, trial, { treatment: treatmentFor(condition, style) }, counter(job))),
    };
  },
);
