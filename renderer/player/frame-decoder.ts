import type { Size } from '../../app/contract/index.ts';
import type { CachedFrame } from './frame-cache.ts';

export interface Shown {
  frame: number;
  takenAt: string | null;
  /** Absent for a frame that cannot be decoded. It lasts until the next is shown. */
  picture?: Size & { image: VideoFrame };
}

/** Makes pictures of JPEGs, passing over those that are outdated before their turn. ImageDecoder needs no blob, which might reach the disk. */
export class FrameDecoder {
  readonly #onShown: (shown: Shown) => void;
  /** A number stands for a frame that has no picture. */
  #latest: CachedFrame | number | undefined;
  #image: VideoFrame | undefined;
  #isBusy = false;

  constructor(onShown: (shown: Shown) => void) {
    this.#onShown = onShown;
  }

  async show(wanted: CachedFrame | number): Promise<void> {
    if (wanted === this.#latest) return;
    this.#latest = wanted;
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      for (let done; this.#latest !== undefined && this.#latest !== done;) await this.#decode((done = this.#latest));
    } finally {
      this.#isBusy = false;
    }
  }

  async #decode(wanted: CachedFrame | number): Promise<void> {
    if (typeof wanted === 'number') return this.#onShown({ frame: wanted, takenAt: null });
    const { bytes, frame, takenAt } = wanted;
    const decoder = new ImageDecoder({ data: bytes, type: 'image/jpeg' });
    const { image } = await decoder.decode().finally(() => decoder.close());
    if (this.#latest === undefined) return image.close();
    this.#onShown({ frame, takenAt, picture: { width: image.displayWidth, height: image.displayHeight, image } });
    this.#image?.close();
    this.#image = image;
  }

  close(): void {
    this.#latest = undefined;
    this.#image?.close();
  }
}
