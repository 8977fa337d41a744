import pMap from 'p-map';
import type { Condition } from '../../domain/faces/condition.ts';
import type { Detection, Role } from '../../domain/faces/faces.ts';
import type { Treatment } from '../../domain/faces/occlusion.ts';
import { repairsNote } from '../../domain/faces/repairs.ts';
import type { Model, NetworkSpec } from '../../domain/models/models.ts';
import { isRejection, receiptFor, type Receipt } from '../../domain/shared/receipts.ts';
import type { FacePick, Found } from '../../engine/tasks/data-sets.ts';
import { readSource } from '../../formats/files/sources.ts';
import type { Context, Progress } from '../context.ts';
import { locateGiven } from '../shared/given-files.ts';

export interface Embedded {
  receipt: Receipt;
  /** Absent if the file gave no face. */
  embedding?: Float32Array;
  condition?: Condition;
  /** Of the tower's output, before it was brought to 1. */
  length?: number;
}

/** The face found in each file. Work that reads the same files many times hands one along. */
export type Located = Map<string, Found>;

export interface Reading {
  pick: FacePick;
  /** Done to the spots, never to the ID photos. */
  treatment?: Treatment;
  located?: Located;
}

interface Job {
  file: string;
  /** Saves looking for one. */
  face?: Detection;
  tower?: NetworkSpec;
  treatment?: Treatment;
}

/** Finds one face in each file, embeds it if the job has a tower, and stores nothing. */
export function findFaces(
  context: Context,
  detector: NetworkSpec,
  jobs: Job[],
  { pick, located }: Reading,
  onProgress?: Progress,
): Promise<Embedded[]> {
  const { engine } = context;
  let done = 0;
  onProgress?.(done, jobs.length);
  return pMap(
    jobs,
    async ({ file, face: given, ...job }) => {
      const path = locateGiven(context, file);
      const bytes = typeof path === 'string' ? await readSource(path) : path;
      const known = given ? { face: given, faces: 1, caveat: null } : located?.get(file);
      const outcome = isRejection(bytes)
        ? bytes
        : await engine.run('findOne', { bytes, detector, pick, known, ...job });
      onProgress?.(++done, jobs.length);
      if (isRejection(outcome)) return { receipt: receiptFor(file, outcome) };
      located?.set(file, outcome.found);
      const { face } = outcome.found;
      const lost = job.tower && !outcome.embedding;
      return {
        receipt: receiptFor(file, { ...outcome.found, note: face && repairsNote([face]), ...(lost && { faces: 0 }) }),
        embedding: outcome.embedding,
        condition: outcome.condition,
        length: outcome.length,
      };
    },
    { concurrency: engine.capacity },
  );
}

/** Sends each role's files through its tower. A file named more than once for the same work is read once. */
export async function embedFiles(
  context: Context,
  { detector, towers }: Pick<Model, 'detector' | 'towers'>,
  files: Record<Role, readonly string[]>,
  reading: Reading,
  onProgress?: Progress,
): Promise<Record<Role, Embedded[]>> {
  const treatments = { id: undefined, spot: reading.treatment };
  const keyOf = (role: Role, file: string): string => `${towers[role].key} ${treatments[role] ? role : ''} ${file}`;
  const jobs = new Map<string, Job>();
  for (const role of ['id', 'spot'] as const) {
    for (const file of files[role])
      jobs.set(keyOf(role, file), { file, tower: towers[role], treatment: treatments[role] });
  }
  const embedded = await findFaces(context, detector, [...jobs.values()], reading, onProgress);
  const results = new Map([...jobs.keys()].map((key, i) => [key, embedded[i]!]));
  const of = (role: Role): Embedded[] => files[role].map((file) => results.get(keyOf(role, file))!);
  return { id: of('id'), spot: of('spot') };
}
