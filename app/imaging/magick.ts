// The formats that libvips's build lacks, read by ImageMagick in WebAssembly, where it can reach no file.
import { readFile } from 'node:fs/promises';
import {
  ColorSpace,
  CompressionMethod,
  ImageMagick,
  initializeImageMagick,
  MagickFormat,
  MagickImageCollection,
  MagickReadSettings,
  type ByteArray,
} from '@imagemagick/magick-wasm';
import type { Size } from '../domain/faces/geometry.ts';
import { MOST } from '../domain/shared/file-kinds.ts';

await initializeImageMagick(await readFile(new URL(import.meta.resolve('@imagemagick/magick-wasm/magick.wasm'))));

/** JPEG 2000 takes the most: four bytes a channel in several copies, before ImageMagick's own and the TIFF. */
const BYTES_A_PIXEL = 64;
const WEBASSEMBLY_PAGE_BYTES = 65_536;

/**
 * Lets the heap grow only as far as a file with these images needs: a header that claims thousands of tiles would fill
 * 4 GB. ImageMagick's own limits do not reach its codecs, and its package has no hook, so the growing itself is refused.
 */
function withBoundedHeap<T>(bytes: ByteArray, sizes: Size[], work: () => T): T {
  const pixels = sizes.reduce((sum, { width, height }) => sum + width * height, 0);
  const most = MOST.pageMegabytes * 1e6 + 2 * bytes.length + BYTES_A_PIXEL * pixels;
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * WEBASSEMBLY_PAGE_BYTES > most) throw new RangeError('out of memory');
    return grow.call(this, pages);
  };
  try {
    return work();
  } finally {
    WebAssembly.Memory.prototype.grow = grow;
  }
}

/** @returns the sizes of its images, from the header alone */
export function sizesIn(bytes: ByteArray, format: MagickFormat): Size[] {
  return MagickImageCollection.use((images) => {
    withBoundedHeap(bytes, [], () => images.ping(bytes, new MagickReadSettings({ format })));
    return Array.from(images, ({ width, height }) => ({ width, height }));
  });
}

/** One image as a plain TIFF of 8 bits with its colour profile, for libvips to go on with. `depth` is the file's own. */
export function asTiff(
  bytes: ByteArray,
  format: MagickFormat,
  page: number,
  sizes: Size[],
): { tiff: Uint8Array; exif?: Uint8Array; depth: number } {
  const settings = new MagickReadSettings({ format, frameIndex: page, frameCount: 1 });
  return withBoundedHeap(bytes, sizes, () =>
    ImageMagick.read(bytes, settings, (image) => {
      const { depth } = image;
      image.settings.compression = CompressionMethod.NoCompression;
      image.depth = 8;
      // Windows shows a BMP without its fourth channel, which screen captures leave at zero.
      if (format === MagickFormat.Bmp) image.hasAlpha = false;
      // JPEG 2000 is often in YCbCr, which TIFF would take for RGB.
      if (image.colorSpace !== ColorSpace.Gray && image.colorSpace !== ColorSpace.CMYK)
        image.colorSpace = ColorSpace.sRGB;
      return {
        depth,
        exif: image.getProfile('exif')?.data.slice(),
        tiff: image.write(MagickFormat.Tiff, (data) => data.slice()),
      };
    }),
  );
}
