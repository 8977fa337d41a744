// Adds to a packed app what electron-builder's patterns cannot, before its fuses are set and it is signed.
import { existsSync } from 'node:fs';
import { copyFile, cp, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { AfterPackContext } from 'electron-builder';
import { sharedLibrariesOf } from '../app/formats/bundle/shared-libraries.ts';
import { BINDING, LIBRARIES, putDllBesideBinding } from '../scripts/setup/tensorflow.ts';
import { thirdPartyLicences } from './licences.ts';

const TENSORFLOW = join('node_modules', '@tensorflow', 'tfjs-node-gpu');

/** Except on Windows, the binding looks in `deps/lib`. On Linux that may be a whole conda prefix, so only what it loads is taken. */
async function addTensorFlow(unpacked: string): Promise<void> {
  const binding = join(TENSORFLOW, BINDING);
  const libraries = join(TENSORFLOW, LIBRARIES);
  if (!existsSync(binding)) return console.warn('TensorFlow is not set up, so this package will not be able to train.');
  if (process.platform === 'win32') return putDllBesideBinding(TENSORFLOW, join(unpacked, TENSORFLOW));
  const options = { dereference: true, recursive: true };
  if (process.platform !== 'linux') return cp(libraries, join(unpacked, libraries), options);
  for (const path of sharedLibrariesOf(join(process.cwd(), binding)).filter((each) => each.includes(TENSORFLOW))) {
    await cp(path, join(unpacked, libraries, basename(path)), options);
  }
}

export default async function afterPack({ appOutDir, packager }: AfterPackContext): Promise<void> {
  const resources = packager.getResourcesDir(appOutDir);
  await Promise.all([
    addTensorFlow(join(resources, 'app.asar.unpacked')),
    // Electron's sample app comes along with an unpacked distribution.
    rm(join(resources, 'default_app.asar'), { force: true }),
    copyFile('LICENSE', join(resources, 'LICENSE.txt')),
    thirdPartyLicences().then((text) => writeFile(join(resources, 'THIRD-PARTY-LICENCES.txt'), text)),
  ]);
}
