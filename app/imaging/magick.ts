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
import type { Size } from '../domain/geometry.ts';

await initializeImageMagick(await readFile(new URL(import.meta.resolve('@imagemagick/magick-wasm/magick.wasm'))));

/** @returns the sizes of its images, from the header alone */
export function sizesIn(bytes: ByteArray, format: MagickFormat): Size[] {
  return MagickImageCollection.use((images) => {
    images.ping(bytes, new MagickReadSettings({ format }));
    return Array.from(images, ({ width, height }) => ({ width, height }));
  });
}

/** One image as a plain TIFF of 8 bits with its colour profile, for libvips to go on with. `depth` is the file's own. */
export function asTiff(
  bytes: ByteArray,
  format: MagickFormat,
  page: number,
): { tiff: Uint8Array; exif?: Uint8Array; depth: number } {
  return ImageMagick.read(bytes, new MagickReadSettings({ format, frameIndex: page, frameCount: 1 }), (image) => {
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
  });
}
