// The model in use against the published one, on the same pairs.
import { measure } from '../app/domain/metrics.ts';
import { treatmentFor, type Treatment } from '../app/domain/occlusion.ts';
import { filesOf, idSpotTrial, type Trial } from '../app/domain/trials.ts';
import { percentText } from '../app/domain/wording.ts';
import { embedFiles, type Embedded, type Located } from '../app/services/embed-files.ts';
import { inWorkbench } from './places.ts';
import { publicSets } from './sets.ts';

const UNSEEN = { beforeDetection: true, unseenStyle: true };

function amongThemselves({ id }: Trial): Trial {
  const people = Map.groupBy(id, ({ person }) => person);
  return idSpotTrial([...people].map(([name, photos]) => ({ name, images: photos.map(({ file }) => file) })));
}

const vectors = (files: Embedded[]) => files.map(({ embedding }) => embedding);

export async function accuracy(): Promise<void> {
  const { lfw, london, mfr2, rmfrd } = await publicSets();
  const rows: [name: string, Trial, far: string, Treatment?][] = [
    ['LFW, clean', lfw, '0.0001'],
    ['LFW, masks', lfw, '0.0001', treatmentFor('mask')],
    ['LFW, sunglasses', lfw, '0.0001', treatmentFor('sunglasses')],
    ['LFW, bandanas before detection', lfw, '0.0001', treatmentFor('mask', UNSEEN)],
    ['LFW, visors before detection', lfw, '0.0001', treatmentFor('sunglasses', UNSEEN)],
    ['LFW, masks at 32 px', lfw, '0.0001', treatmentFor('mask-32')],
    ['London, clean', london, '0.001'],
    ['London, masks', london, '0.001', treatmentFor('mask', { beforeDetection: true })],
    ['MFR2, real masks', mfr2, '0.001'],
    ['RMFRD, unmasked', amongThemselves(rmfrd), '0.01'],
    ['RMFRD, real masks', rmfrd, '0.01'],
  ];
  await inWorkbench({}, async (context) => {
    const models = [await context.models.stock(), await context.models.model()];
    const [located, ids]: [Located, Map<string, Embedded[]>] = [new Map(), new Map()];
    console.log(`Set | FAR | TAR of ${models.map(({ name }) => name).join(' | TAR of ')} | Misses | TAR`);
    for (const [name, trial, far, treatment] of rows) {
      const results = [];
      for (const model of models) {
        const [files, key] = [filesOf(trial), `${model.towers.id.key} ${trial.id.map(({ file }) => file).join()}`];
        const reading = { pick: 'central', located, treatment } as const;
        const { id, spot } = await embedFiles(context, model, { ...files, ...(ids.has(key) && { id: [] }) }, reading);
        if (!ids.has(key)) ids.set(key, id);
        const { tarAtFar, intervals } = measure(trial, { id: vectors(ids.get(key)!), spot: vectors(spot) });
        results.push({ tar: tarAtFar[far]!, interval: intervals.tarAtFar[far]! });
      }
      const [before = 0, after = 0] = results.map(({ tar }) => tar);
      const tars = results.map(
        ({ tar, interval }) => `${percentText(tar)} (${interval.map(percentText).join(' to ')})`,
      );
      const ratios = [(1 - after) / (1 - before), after / before].map((ratio) =>
        Number.isNaN(ratio) ? 'none' : `${ratio.toFixed(2)}×`,
      );
      console.log([name, far, ...tars, ...ratios].join(' | '));
    }
  });
}
