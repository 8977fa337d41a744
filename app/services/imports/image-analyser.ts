import { hash } from 'node:crypto';
import pMap from 'p-map';
import type { Role } from '../../domain/faces/faces.ts';
import type { Model } from '../../domain/models/models.ts';
import { whyNoPicture, type Format } from '../../domain/shared/file-kinds.ts';
import { isRejection, type Rejection } from '../../domain/shared/receipts.ts';
import type { Analysis } from '../../engine/tasks/cases.ts';
import { inspectSource, readWhole } from '../../formats/files/sources.ts';
import type { Unopened } from '../../imaging/decode.ts';
import type { StoredDetection } from '../../store/cases/faces.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../workbench.ts';

/** Its picture is stored by now, and named by its SHA-256. */
type Page = Omit<Analysis, 'picture'> & { picture?: string };

/** At least one is readable. */
type Pages = (Page | Rejection)[];

export interface Contents {
  sha256: string;
  bytes: number;
  /** Absent if the workspace has seen these bytes before. */
  pages?: Pages;
}

const COMMIT_EVERY_MS = 100;
const PAGES_NAMED = 3;

/** Each commit waits for the disk, so files that are ready within a moment of each other share one. */
export async function* inBatches<T>(items: AsyncIterable<T>): AsyncGenerator<T[]> {
  let batch: T[] = [];
  let due = 0;
  for await (const item of items) {
    batch.push(item);
    if (performance.now() < due) continue;
    yield batch;
    [batch, due] = [[], performance.now() + COMMIT_EVERY_MS];
  }
  if (batch.length > 0) yield batch;
}

function caveatOf(pages: Pages): string | null {
  const losses = pages.flatMap((page, i) => {
    const loss = isRejection(page) ? page.reason : page.caveat;
    return loss ? `${pages.length > 1 ? `Page ${i + 1}: ` : ''}${loss}` : [];
  });
  const more = losses.length > PAGES_NAMED ? [`${losses.length - PAGES_NAMED} more pages were not read whole.`] : [];
  return [...losses.slice(0, PAGES_NAMED), ...more].join(' ') || null;
}

/** Takes images and PDFs into the workspace: first the slow part, several files at once, then each file's rows. */
export class ImageAnalyser {
  readonly #context: Context;
  readonly #model: Model;
  readonly #role: Role;
  /** Analyses that are not stored yet, so that a copy close behind its original shares them. */
  readonly #underWay = new Map<string, Promise<Pages | Rejection>>();

  constructor(context: Context, model: Model, role: Role) {
    this.#context = context;
    this.#model = model;
    this.#role = role;
    // Stills follow an ID photo, and another worker has time to get ready for them. What fails here fails again then.
    if (role === 'id' && context.engine.workers > 1)
      context.engine.run('prepare', { detector: model.detector, tower: model.towers.spot }).catch(() => {});
  }

  async analyseFile(path: string, inspected?: { size: number; format?: Format }): Promise<Contents | Rejection> {
    const source = inspected ?? (await inspectSource(path));
    if (isRejection(source)) return source;
    const bytes = whyNoPicture(source.format) ?? (await readWhole(path, source.size));
    if (isRejection(bytes)) return bytes;
    const sha256 = hash('sha256', bytes);
    const { originals } = this.#context;
    const contents = { sha256, bytes: bytes.length };
    if (this.#context.read((store) => store.faces.detectionId(sha256, this.#model.detector.key))) {
      if ((await originals.check(sha256)) !== 'whole') await originals.keep(sha256, bytes);
      return contents;
    }

    if (!this.#underWay.has(sha256)) this.#underWay.set(sha256, this.#analyse(sha256, bytes));
    const pages = await this.#underWay.get(sha256)!;
    return isRejection(pages) ? pages : { ...contents, pages };
  }

  async #page(bytes: Uint8Array, page: number): Promise<Page | Unopened> {
    const { detector, towers } = this.#model;
    const analysis = await this.#context.engine.run('analyse', { bytes, page, detector, tower: towers[this.#role] });
    if (isRejection(analysis)) return analysis;
    return { ...analysis, picture: analysis.picture && (await this.#context.originals.add(analysis.picture)) };
  }

  async #analyse(sha256: string, bytes: Uint8Array): Promise<Pages | Rejection> {
    const first = await this.#page(bytes, 0);
    const pages: Pages = [first];
    const later: number[] = Array.from({ length: (first.pages ?? 1) - 1 }, (_, i) => i + 1);
    if (later.length > 0) {
      // Shared, the file is not copied to a worker for every page.
      const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
      shared.set(bytes);
      pages.push(
        ...(await pMap(later, (page) => this.#page(shared, page), { concurrency: this.#context.engine.workers })),
      );
    }
    if (isRejection(first) && pages.every(isRejection)) return first;
    // The original reaches the disk before any row names it.
    await this.#context.originals.keep(sha256, bytes);
    return pages;
  }

  record(store: Store, { sha256, bytes, pages }: Contents): StoredDetection {
    const { detector, towers } = this.#model;
    this.#context.originals.require(sha256);
    if (pages && !store.faces.detectionId(sha256, detector.key)) {
      const first = isRejection(pages[0]!)
        ? { width: 0, height: 0, takenAt: null }
        : { ...pages[0]!, ...pages[0]!.stored };
      const id = store.faces.addDetection({ ...first, sha256, bytes, caveat: caveatOf(pages) }, detector.key);
      for (const [i, page] of pages.entries()) {
        if (isRejection(page)) continue;
        const { faces, picture } = page;
        if (picture) this.#context.originals.require(picture);
        const place = picture ? { ...page, picture, page: i + 1, boxes: faces.map(({ box }) => box) } : undefined;
        for (const face of faces)
          store.faces.addEmbedding(store.faces.add(id, face, place), towers[this.#role].key, face);
      }
    }
    this.#underWay.delete(sha256);
    return store.faces.detection(sha256, detector.key)!;
  }
}
