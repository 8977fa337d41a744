// `npm run bench -- NAME`: the measurements that the docs report.
import { accuracy } from './accuracy.ts';
import { errorRates } from './error-rates.ts';
import { memory } from './memory.ts';
import { features } from './scale/features.ts';
import { million } from './scale/million.ts';
import { video } from './scale/video.ts';
import { speed } from './speed.ts';

const BENCHES: Record<string, () => Promise<void>> = {
  speed,
  memory,
  accuracy,
  'error-rates': errorRates,
  million,
  video,
  features,
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(BENCHES)) {
  const bench = BENCHES[name];
  if (!bench) throw new Error(`There is no benchmark ${name}. There are: ${Object.keys(BENCHES).join(', ')}.`);
  await bench();
}
