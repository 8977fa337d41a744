import { globSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../node.js';
import { installElectron } from './electron.ts';
import { MODULES, npm, once, runOrExit, tool } from './steps.ts';
import { installTensorFlow } from './tensorflow.ts';

const OUT = join(ROOT, 'out');
const SOURCES = ['{app,main,renderer}/**/*.*', '{package-lock,tsconfig*}.json', 'vite.config.ts'];

/** Search works without these parts, so a failure is reported and set-up goes on. */
const OPTIONAL_PARTS = [
  { name: 'Electron', install: installElectron, without: 'The command line works, but the window will not open.' },
  { name: 'TensorFlow', install: installTensorFlow, without: 'Search works, but training needs it.' },
];

export function installPackages(): Promise<void> {
  const lock = readFileSync(join(ROOT, 'package-lock.json'), 'utf8');
  return once('Installing packages', join(MODULES, '.likeness', 'packages'), lock, () => npm(['ci', '--include=dev']));
}

function build(): Promise<void> {
  const sources = globSync(SOURCES, { cwd: ROOT }).map((file) => `${file} ${statSync(join(ROOT, file)).mtimeMs}`);
  return once('Building', join(OUT, '.built'), sources.toSorted().join(), () => {
    rmSync(OUT, { recursive: true, force: true });
    runOrExit(tool('tsc', '--project', 'tsconfig.build.json'));
    runOrExit(tool('vite', 'build', '--logLevel', 'error'));
  });
}

/** @param retry whether to try again for an optional part that could not be had before */
export async function setUp(retry: boolean): Promise<void> {
  await installPackages();
  for (const { name, install, without } of OPTIONAL_PARTS) {
    const stamp = join(MODULES, '.likeness', name);
    if (retry) rmSync(`${stamp}-tried`, { force: true });
    await once(`Checking ${name}`, `${stamp}-tried`, '', () =>
      once(`Setting up ${name}`, stamp, '', install).catch((error: Error) => {
        console.error(`${error.message}\n${name} could not be set up. ${without} "npm run setup" tries again.`);
      }),
    );
  }
  await build();
}
