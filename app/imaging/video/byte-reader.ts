import type { Readable } from 'node:stream';

/** Cuts a pipe into pictures. It reads only when asked, so the program that writes waits meanwhile. */
export class ByteReader {
  readonly #chunks: AsyncIterator<Buffer, undefined>;
  #rest: Buffer = Buffer.alloc(0);

  constructor(pipe: Readable) {
    this.#chunks = pipe[Symbol.asyncIterator]();
  }

  /** @returns nothing if the pipe ends first */
  async take(length: number): Promise<Uint8Array | undefined> {
    const data = new Uint8Array(length);
    for (let filled = 0; filled < length;) {
      const chunk = this.#rest.length > 0 ? this.#rest : (await this.#chunks.next()).value;
      if (!chunk) return undefined;
      const copied = chunk.copy(data, filled);
      this.#rest = chunk.subarray(copied);
      filled += copied;
    }
    return data;
  }

  /** Everything up to these bytes, and them. */
  async takeThrough(end: Uint8Array): Promise<Uint8Array | undefined> {
    let at = this.#rest.indexOf(end);
    while (at < 0) {
      const { value: chunk } = await this.#chunks.next();
      if (!chunk) return undefined;
      const searched = Math.max(0, this.#rest.length - end.length);
      this.#rest = Buffer.concat([this.#rest, chunk]);
      at = this.#rest.indexOf(end, searched);
    }
    return this.take(at + end.length);
  }

  async drain(): Promise<void> {
    while (!(await this.#chunks.next()).done);
  }
}
