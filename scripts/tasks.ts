// What each npm script does.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';
import { ROOT } from './node.js';
import { describeElectron, electronPath, TESTING_ONLY } from './setup/electron.ts';
import { installPackages, provide, setUp, setUpCommandLine } from './setup/index.ts';
import { run, tool } from './setup/steps.ts';
import {
  FFMPEG,
  hasDisplay,
  provideSystemParts,
  SEVEN_ZIP,
  STRACE,
  SYSTEMD,
  VIRTUAL_DISPLAY,
  WINDOW,
} from './setup/system.ts';
import { otherFfmpegVersions, provideTestFfmpegs } from './setup/test-ffmpegs.ts';
import { provideTestWeights } from './setup/test-weights.ts';

type Task = (args: string[]) => Promise<unknown>;

/** Nothing goes without it here, so an earlier failure is no reason not to try. */
async function readyElectron(): Promise<string> {
  if (!electronPath()) await provide('Electron', true);
  const electron = electronPath();
  if (!electron) throw new Error('Electron is not installed.');
  if (existsSync(TESTING_ONLY)) console.error(readFileSync(TESTING_ONLY, 'utf8'));
  return electron;
}

const start: Task = async (args) => {
  await setUp(false);
  if (!hasDisplay()) {
    throw new Error(`There is no display, so the window cannot open. The command line does the same job:

  bin/likeness models install
  bin/likeness search ID_PHOTO STILL_OR_FOLDER...
  bin/likeness --help`);
  }
  await provideSystemParts([WINDOW]);
  // Chromium refuses to run its sandbox as root.
  await run([await readyElectron(), ROOT, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...args]);
};

/** Real weights and photos are wherever the variables say, or else in ../shared. */
function findRealData(): void {
  for (const [variable, folder] of Object.entries({ LIKENESS_MODELS: 'models', LIKENESS_TEST_DATA: 'data' })) {
    const beside = resolve(ROOT, '..', 'shared', folder);
    if (existsSync(beside)) process.env[variable] ??= beside;
  }
}

/** Runs a TypeScript file that needs the built program and real data. */
async function measure(script: string, args: string[]): Promise<void> {
  await setUp(false);
  findRealData();
  await run([process.execPath, script, ...args]);
}

async function check(): Promise<void> {
  await installPackages();
  const checks = [
    tool('tsc', '--project', '.'),
    tool('tsc', '--project', 'renderer'),
    tool('oxlint', '--type-aware', '--deny-warnings'),
    tool('prettier', '--check', '--log-level=warn', '.'),
    tool('knip'),
  ];
  await Promise.all(checks.map(run));
}

async function test(args: string[]): Promise<void> {
  const [missing] = await Promise.all([
    provideSystemParts([WINDOW, VIRTUAL_DISPLAY, FFMPEG, STRACE, SYSTEMD, SEVEN_ZIP]),
    installPackages().then(() => Promise.all([setUp(false), provideTestWeights()])),
  ]);
  findRealData();
  const vitest = tool('vitest', 'run', ...args);
  const electron = missing.includes(WINDOW) || missing.includes(VIRTUAL_DISPLAY) ? undefined : electronPath();
  if (electron) process.env.LIKENESS_TEST_ELECTRON = electron;
  const xvfb = ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24'] as const;
  await run(electron && !hasDisplay() ? [...xvfb, ...vitest] : vitest);
  if (electron) console.error(`Tests of the window run on ${await describeElectron(electron)}.`);
}

const testLong: Task = async (args) => {
  const projects = await provideTestFfmpegs().then(
    () => ['--project=long', ...otherFfmpegVersions().map((version) => `--project=ffmpeg-${version}`)],
    (error: Error) => {
      if (process.env.LIKENESS_TEST_STRICT) throw error;
      console.error(`${error.message}\nLeft out: videos on the oldest and the newest ffmpeg, which need micromamba.`);
      return ['--project=long'];
    },
  );
  await test([...projects, ...args]);
};

const makePackages: Task = async (args) => {
  await Promise.all([setUp(false), provideSystemParts([SEVEN_ZIP])]);
  if (SEVEN_ZIP.isThere()) process.env.ELECTRON_BUILDER_7ZIP_PATH ??= SEVEN_ZIP.program;
  // 7-Zip's highest level of gzip, which is the default, is many times slower for a few per cent.
  if (process.platform === 'linux') process.env.ELECTRON_BUILDER_COMPRESSION_LEVEL ??= '3';
  await readyElectron();
  await run(tool('electron-builder', '--publish=never', ...args));
};

const TASKS: Record<string, Task> = {
  setup: () => setUp(true),
  'command-line': setUpCommandLine,
  start,
  test: (args) => test(['--project=quick', ...args]),
  'test:long': testLong,
  'test-ffmpegs': provideTestFfmpegs,
  check,
  format: () => installPackages().then(() => run(tool('prettier', '--write', '--log-level=warn', '.'))),
  models: (args) => measure('scripts/models.ts', args),
  bench: (args) => measure('bench/index.ts', args),
  'pack-gpu-check': (args) => measure('scripts/pack-gpu-check.ts', args),
  package: makePackages,
};

/** Ends the process if the task throws. */
export async function runTask(name: string, args: string[]): Promise<void> {
  // Programs installed from npm start whichever Node is first on the path.
  process.env.PATH = dirname(process.execPath) + delimiter + (process.env.PATH ?? '');
  await TASKS[name]?.(args).catch((error: Error) => {
    console.error(error.message);
    process.exit(1);
  });
}
