// Finishes a package that npm installed. It holds the command line's source, and nothing of the window.
import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { join } from 'node:path';
import { BUILT, ROOT } from '../node.js';
import { COMPILE } from './build.ts';
import { npm, once, OUT } from './steps.ts';

const MANIFEST: Record<'devDependencies' | 'optionalDependencies', Record<string, string>> = JSON.parse(
  readFileSync(join(ROOT, 'package.json'), 'utf8'),
);

/** npm removes an optional package whose install script fails, as a download from outside the registry may. */
export function wasDropped(name: string): boolean {
  try {
    return !findPackageJSON(name, import.meta.url);
  } catch {
    return true;
  }
}

/** Installs, without their scripts, those of the packages that npm dropped. Any restored before and not named go. */
export async function restore(names: string[]): Promise<void> {
  const specs = names.filter(wasDropped).map((name) => `${name}@${MANIFEST.optionalDependencies[name]}`);
  if (specs.length === 0) return;
  await npm(['install', '--prefix', OUT, '--global=false', '--no-save', '--ignore-scripts', '--no-audit', ...specs]);
}

/** Its script fetches only CUDA libraries, and it runs without them. */
export const ONNXRUNTIME = 'onnxruntime-node';

export function finishInstalling(): Promise<void> {
  const compiler = `--package=typescript@${MANIFEST.devDependencies.typescript}`;
  return once('Finishing the installation', BUILT, '', () =>
    Promise.all([npm(['exec', '--yes', compiler, '--', 'tsc', ...COMPILE]), restore([ONNXRUNTIME])]),
  );
}
