import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { INSTALLED, ROOT } from '../node.js';
import { build } from './build.ts';
import { installElectron } from './electron.ts';
import { finishInstalling, ONNXRUNTIME, restore, wasDropped } from './installed.ts';
import { MODULES, npm, once } from './steps.ts';
import { installTensorFlow, TENSORFLOW } from './tensorflow.ts';

/** Search works without these parts, so a failure is reported and set-up goes on. */
const OPTIONAL_PARTS = {
  Electron: { install: installElectron, without: 'The command line works, but the window will not open.' },
  TensorFlow: { install: installTensorFlow, without: 'Search works, but training needs it.' },
};

/** @param retry whether to try again if it could not be had before */
function provide(name: keyof typeof OPTIONAL_PARTS, retry: boolean): Promise<void> {
  const { install, without } = OPTIONAL_PARTS[name];
  const stamp = join(MODULES, '.likeness', name);
  if (retry) rmSync(`${stamp}-tried`, { force: true });
  return once(`Checking ${name}`, `${stamp}-tried`, '', () =>
    once(`Setting up ${name}`, stamp, '', install).catch((error: Error) => {
      console.error(`${error.message}\n${name} could not be set up. ${without} "npm run setup" tries again.`);
    }),
  );
}

export function installPackages(): Promise<void> {
  const lock = readFileSync(join(ROOT, 'package-lock.json'), 'utf8');
  return once('Installing packages', join(MODULES, '.likeness', 'packages'), lock, () => npm(['ci', '--include=dev']));
}

/** The least that searching from the command line needs. */
export function setUpCommandLine(): Promise<void> {
  return INSTALLED ? finishInstalling() : installPackages().then(build);
}

/** @param retry whether to try again for an optional part that could not be had before */
export async function setUp(retry: boolean): Promise<void> {
  if (INSTALLED) {
    await finishInstalling();
    await restore([ONNXRUNTIME, TENSORFLOW]);
    if (wasDropped(TENSORFLOW)) await provide('TensorFlow', retry);
    return;
  }
  await installPackages();
  await Promise.all([provide('Electron', retry), provide('TensorFlow', retry), build()]);
}
