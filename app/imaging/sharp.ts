import { registerHooks } from 'node:module';
import type { Sharp } from 'sharp';
import type { Pixels } from './pixels.ts';

// Native libvips clashes with the GLib inside Electron on Linux, so there sharp gets its WebAssembly build.
const hook =
  process.versions.electron && process.platform === 'linux'
    ? registerHooks({
        resolve: (specifier, context, next) =>
          next(specifier.replace(/^@img\/sharp-linux-\w+\/sharp\.node$/, '@img/sharp-wasm32/sharp.node'), context),
      })
    : undefined;

export const { default: sharp } = await import('sharp');
hook?.deregister();

// Files are read once each, and the pool of workers already fills the cores.
sharp.cache(false);
sharp.concurrency(1);

export function fromPixels({ data, width, height }: Pixels): Sharp {
  return sharp(data, { raw: { width, height, channels: 3 } });
}
