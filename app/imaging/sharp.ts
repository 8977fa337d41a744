import { registerHooks } from 'node:module';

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
