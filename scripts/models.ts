// `npm run models -- WHAT`: reproduces what the project ships in models/, from LFW's training half less the people in MFR2.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ADAPTED, EIGHT_BIT } from '../app/formats/models/adapters.ts';
import { scratch } from '../bench/places.ts';
import { addHardest } from './hardest.ts';
import { writeRanges } from './ranges.ts';
import { run } from './setup/steps.ts';

const [what, model = 'sface-2021'] = process.argv.slice(2);
const data = process.env.LIKENESS_TEST_DATA;
if (!data) throw new Error('Set LIKENESS_TEST_DATA to the folder that holds lfw and mfr2.');

/** Where a shipped adapter departs from the usual recipe. Each round goes on from the one before. */
const ROUNDS: Record<string, string[][]> = {
  'sface-2021': ['750', '800'].map((steps) => ['--steps', steps, '--rate', '0.002']),
};

function likeness(command: string, output: string, name = model, options: string[] = []): Promise<boolean> {
  const people = [join(data!, 'lfw'), '--exclude', join(data!, 'mfr2')];
  return run([process.execPath, 'bin/likeness', '--model', name, command, ...people, ...options, '--output', output]);
}

async function calibrate(name: string): Promise<void> {
  const file = join('models', 'calibrations', `${name}.json`);
  if (await likeness('calibrate', file, name)) await addHardest(name, file);
}

/** The ranges are part of the 8-bit tower's key, so its calibration is made again with them. */
async function inEightBits(): Promise<void> {
  await writeRanges(model);
  await calibrate(model + ADAPTED + EIGHT_BIT);
}

async function adapt(): Promise<void> {
  const home = join('models', 'adapters', model);
  const rounds = ROUNDS[model] ?? [[]];
  rmSync(home, { recursive: true, force: true });
  let from: string[] = [];
  for (const [i, options] of rounds.entries()) {
    const folder = i === rounds.length - 1 ? home : scratch();
    if (!(await likeness('adapt', folder, model, [...options, ...from]))) return;
    from = ['--from', folder];
  }
  await inEightBits();
}

if (what === 'calibration') await calibrate(model);
else if (what === 'covering') await import('./covering.ts');
else if (what === 'refiner') await import('./refiner.ts');
else if (what === 'ranges') await inEightBits();
else if (what === 'adapter') await adapt();
else
  throw new Error('Name what to make: "adapter MODEL", "ranges MODEL", "calibration MODEL", "covering" or "refiner".');
