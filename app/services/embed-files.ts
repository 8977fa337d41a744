import pMap from 'p-map';
import type { Role } from '../domain/faces.ts';
import type { Model } from '../domain/models.ts';
import { isRejection, receiptFor, type Receipt } from '../domain/receipts.ts';
import type { FacePick } from '../engine/tasks.ts';
import { readSource } from '../store/sources.ts';
import type { Context, Progress } from './workbench.ts';

export interface Embedded {
  receipt: Receipt;
  /** Absent if the file gave no face. */
  embedding?: Float32Array;
}

/** Embeds one face of each file and stores nothing. A file named more than once is read once for each tower. */
export async function embedFiles(
  { engine }: Context,
  { detector, towers }: Model,
  files: Record<Role, readonly string[]>,
  pick: FacePick,
  onProgress?: Progress,
): Promise<Record<Role, Embedded[]>> {
  const keyOf = (role: Role, file: string): string => `${towers[role].key} ${file}`;
  const roles = ['id', 'spot'] as const;
  const jobs = new Map(
    roles.flatMap((role) => files[role].map((file) => [keyOf(role, file), { file, tower: towers[role] }] as const)),
  );
  const results = new Map<string, Embedded>();

  onProgress?.(0, jobs.size);
  await pMap(
    jobs,
    async ([key, { file, tower }]) => {
      const bytes = await readSource(file);
      const outcome = isRejection(bytes) ? bytes : await engine.run('analyse', { bytes, detector, tower, pick });
      results.set(
        key,
        isRejection(outcome)
          ? { receipt: receiptFor(file, outcome) }
          : {
              receipt: receiptFor(file, { faces: outcome.found, pages: outcome.pages }),
              embedding: outcome.faces[0]?.embedding,
            },
      );
      onProgress?.(results.size, jobs.size);
    },
    { concurrency: engine.capacity },
  );
  const of = (role: Role): Embedded[] => files[role].map((file) => results.get(keyOf(role, file))!);
  return { id: of('id'), spot: of('spot') };
}
