import type { Role } from '../../domain/faces.ts';
import type { Model } from '../../domain/models.ts';
import { isRejection, type Rejection } from '../../domain/receipts.ts';
import type { Analysis } from '../../engine/tasks/cases.ts';
import type { StoredDetection } from '../../store/faces.ts';
import { sha256Of } from '../../store/files.ts';
import { readSource } from '../../store/sources.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../workbench.ts';

export interface Contents {
  sha256: string;
  bytes: number;
  /** Absent if the workspace has seen these bytes before. */
  analysis?: Analysis;
}

const COMMIT_EVERY_MS = 100;

/** Each commit waits for the disk, so files that are ready within a moment of each other share one. */
export async function* inBatches<T>(items: AsyncIterable<T>): AsyncGenerator<T[]> {
  let [batch, due]: [T[], number] = [[], 0];
  for await (const item of items) {
    batch.push(item);
    if (performance.now() < due) continue;
    yield batch;
    [batch, due] = [[], performance.now() + COMMIT_EVERY_MS];
  }
  if (batch.length > 0) yield batch;
}

/** Takes files into the workspace: first the slow part, several files at once, then each file's rows. */
export class Examiner {
  readonly #context: Context;
  readonly #model: Model;
  readonly #role: Role;
  /** Analyses that are not stored yet, so that a copy close behind its original shares them. */
  readonly #underWay = new Map<string, Promise<Analysis | Rejection>>();

  constructor(context: Context, model: Model, role: Role) {
    this.#context = context;
    this.#model = model;
    this.#role = role;
  }

  async examine(path: string): Promise<Contents | Rejection> {
    const bytes = await readSource(path);
    if (isRejection(bytes)) return bytes;
    const sha256 = await sha256Of(bytes);
    const contents = { sha256, bytes: bytes.length };
    if (this.#context.read((store) => store.faces.detection(sha256, this.#model.detector.key))) {
      if (!this.#context.originals.has(sha256)) await this.#context.originals.keep(sha256, bytes);
      return contents;
    }

    if (!this.#underWay.has(sha256)) this.#underWay.set(sha256, this.#analyse(sha256, bytes));
    const analysis = await this.#underWay.get(sha256)!;
    return isRejection(analysis) ? analysis : { ...contents, analysis };
  }

  async #analyse(sha256: string, bytes: Uint8Array): Promise<Analysis | Rejection> {
    const { detector, towers } = this.#model;
    const analysis = await this.#context.engine.run('analyse', { bytes, detector, tower: towers[this.#role] });
    // The original reaches the disk before any row names it.
    if (!isRejection(analysis)) await this.#context.originals.keep(sha256, bytes);
    return analysis;
  }

  record(store: Store, { sha256, bytes, analysis }: Contents): StoredDetection {
    const { detector, towers } = this.#model;
    this.#context.originals.require(sha256);
    if (analysis && !store.faces.detection(sha256, detector.key)) {
      const id = store.faces.addDetection({ ...analysis, sha256, bytes }, detector.key);
      for (const face of analysis.faces)
        store.faces.addEmbedding(store.faces.add(id, face), towers[this.#role].key, face);
    }
    this.#underWay.delete(sha256);
    return store.faces.detection(sha256, detector.key)!;
  }
}
