// `npm run models -- WHAT`: reproduces what the project ships in models/, from LFW's training half less the people in MFR2.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeRanges } from './ranges.ts';
import { run } from './setup/steps.ts';

const [what, model = 'y1'] = process.argv.slice(2);
const data = process.env.LIKENESS_TEST_DATA;
if (!data) throw new Error('Set LIKENESS_TEST_DATA to the folder that holds lfw and mfr2.');

function likeness(command: string, output: string): Promise<boolean> {
  const people = [join(data!, 'lfw'), '--exclude', join(data!, 'mfr2')];
  return run([process.execPath, 'bin/likeness', '--model', model, command, ...people, '--output', output]);
}

if (what === 'calibration') await likeness('calibrate', join('models', 'calibrations', `${model}.json`));
else if (what === 'covering') await import('./covering.ts');
else if (what === 'ranges') await writeRanges(model);
else if (what === 'adapter') {
  rmSync(join('models', 'adapters', model, 'card.json'), { force: true });
  if (await likeness('adapt', join('models', 'adapters', model))) await writeRanges(model);
} else throw new Error('Name what to make: "adapter MODEL", "ranges MODEL", "calibration MODEL" or "covering".');
