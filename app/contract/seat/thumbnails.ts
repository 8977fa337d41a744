// A screen asks for dozens of thumbnails at once. A request each would cost the server more than the pictures do.
import { setTimeout } from 'node:timers/promises';
import { MOST_THUMBNAILS } from '../../domain/shared/seats.ts';

/** A page's requests reach the seat one by one, within about this time. */
const GATHER_MS = 3;

export class Thumbnails {
  #gathering?: { token: string | undefined; ids: number[]; answer: Promise<string[]> };

  /** @returns nothing for one that has to be asked for by itself, as each has if any of them is refused */
  async get(
    ask: (ids: number[]) => Promise<string[]>,
    token: string | undefined,
    id: number,
  ): Promise<Blob | undefined> {
    let batch = this.#gathering;
    if (!batch || batch.token !== token || batch.ids.length === MOST_THUMBNAILS) {
      const ids: number[] = [];
      const answer = setTimeout(GATHER_MS).then(() => {
        if (this.#gathering?.ids === ids) this.#gathering = undefined;
        return ask(ids).catch(() => []);
      });
      batch = this.#gathering = { token, ids, answer };
    }
    const place = batch.ids.push(id) - 1;
    const jpeg = (await batch.answer)[place];
    return jpeg ? new Blob([Buffer.from(jpeg, 'base64')], { type: 'image/jpeg' }) : undefined;
  }
}
