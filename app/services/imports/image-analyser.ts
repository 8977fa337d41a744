import { hash } from 'node:crypto';
import pMap from 'p-map';
import type { Role } from '../../domain/faces/faces.ts';
import type { Model } from '../../domain/models/models.ts';
import { isRejection, type Rejection } from '../../domain/shared/receipts.ts';
import type { Analysis } from '../../engine/tasks/cases.ts';
import type { Unopened } from '../../imaging/decode.ts';
import type { Context } from '../context.ts';
import type { Picture } from './classify-file.ts';

/** Its picture is stored by now, and named by its SHA-256. */
type Page = Omit<Analysis, 'picture'> & { picture?: string };

/** At least one is readable. */
export type Pages = (Page | Rejection)[];

export interface Contents {
  sha256: string;
  bytes: number;
  /** Absent if the workspace has seen these bytes before. */
  pages?: Pages;
}

/** The second step of a picture's way, and the slow one: its faces are found and embedded, and its original is stored. */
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

  async analyse({ picture: bytes }: Picture): Promise<Contents | Rejection> {
    const sha256 = hash('sha256', bytes);
    const { originals } = this.#context;
    const contents = { sha256, bytes: bytes.length };
    const saved = this.#savedAmong([sha256, ...this.#underWay.keys()]);
    for (const each of saved) this.#underWay.delete(each);
    if (saved.includes(sha256)) {
      if ((await originals.check(sha256)) !== 'whole') await originals.keep(sha256, bytes);
      return contents;
    }

    if (!this.#underWay.has(sha256)) this.#underWay.set(sha256, this.#analyse(sha256, bytes));
    let pages: Pages | Rejection | undefined;
    try {
      pages = await this.#underWay.get(sha256)!;
      return isRejection(pages) ? pages : { ...contents, pages };
    } finally {
      if (!pages || isRejection(pages)) this.#underWay.delete(sha256);
    }
  }

  #savedAmong(images: string[]): string[] {
    const { key } = this.#model.detector;
    return this.#context.read((store) => images.filter((sha256) => store.faces.detectionId(sha256, key)));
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
}
