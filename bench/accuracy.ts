// The model in use against its base as published, on the detector's own landmarks, on the same pairs.
import { treatmentFor, type Treatment } from '../app/domain/faces/occlusion.ts';
import { unchecked, unrefined, type Model } from '../app/domain/models/models.ts';
import { crossed, scoring } from '../app/domain/statistics/metrics.ts';
import { filesOf, idSpotTrial, type Trial } from '../app/domain/statistics/trials.ts';
import { rateAtFar } from '../app/domain/statistics/verification.ts';
import { percentText } from '../app/domain/statistics/wording.ts';
import { gainOf } from '../app/domain/training/comparison.ts';
import { baseNameOf } from '../app/formats/models/adapters.ts';
import type { Context } from '../app/services/context.ts';
import { embedFiles, type Embedded, type Located } from '../app/services/models/embed-files.ts';
import { inWorkbench } from './places.ts';
import { profiles, publicSets } from './sets.ts';

const PASTED = { beforeDetection: true };
const UNSEEN = { beforeDetection: true, unseenStyle: true };

type Row = [name: string, Trial, far: number, Treatment?];

function amongThemselves({ id }: Trial): Trial {
  const people = Map.groupBy(id, ({ person }) => person);
  return idSpotTrial([...people].map(([name, photos]) => ({ name, images: photos.map(({ file }) => file) })));
}

const vectors = (files: Embedded[]) => files.map(({ embedding }) => embedding);

/** @param pastedBy the faces that occluders are placed on, so that every model sees the same picture */
function measurer(context: Context, model: Model, located: Located, pastedBy: Located) {
  const ids = new Map<Trial, Embedded[]>();
  return async ([, trial, far, treatment]: Row) => {
    const files = filesOf(trial);
    if (!ids.has(trial))
      ids.set(trial, (await embedFiles(context, model, { ...files, spot: [] }, { pick: 'central', located })).id);
    const reading = { pick: 'central', located: treatment ? pastedBy : located, treatment } as const;
    const { spot } = await embedFiles(context, model, { ...files, id: [] }, reading);
    const { genuine, impostors } = crossed(trial, scoring({ id: vectors(ids.get(trial)!), spot: vectors(spot) }));
    const { share: tar, interval, threshold } = rateAtFar(genuine, impostors.toSorted(), far);
    return { tar, interval, hits: genuine.map(({ person, score }) => ({ person, score: Number(score > threshold) })) };
  };
}

export async function accuracy(): Promise<void> {
  const { lfw, london, mfr2, rmfrd } = await publicSets();
  const rows: Row[] = [
    ['MFR2, real masks', mfr2, 0.001],
    ['RMFRD, real masks', rmfrd, 0.01],
    ['RMFRD, unmasked', amongThemselves(rmfrd), 0.01],
    ['CFP, profiles', await profiles(), 0.001],
    ['London, clean', london, 0.001],
    ['London, masks', london, 0.001, treatmentFor('mask', PASTED)],
    ['LFW, clean', lfw, 0.0001],
    ['LFW, masks', lfw, 0.0001, treatmentFor('mask', PASTED)],
    ['LFW, sunglasses', lfw, 0.0001, treatmentFor('sunglasses', PASTED)],
    ['LFW, masks at 32 px', lfw, 0.0001, treatmentFor('mask-32', PASTED)],
    ['LFW, bandanas', lfw, 0.0001, treatmentFor('mask', UNSEEN)],
    ['LFW, visors', lfw, 0.0001, treatmentFor('sunglasses', UNSEEN)],
  ];
  await inWorkbench({}, async (context) => {
    const model = await context.models.model();
    const stock = await context.models.model(baseNameOf(model.name));
    const asDetected: Located = new Map();
    const measureStock = measurer(
      context,
      { ...stock, towers: unchecked(stock.towers), detector: unrefined(stock.detector) },
      asDetected,
      asDetected,
    );
    const measureModel = measurer(context, { ...model, towers: unchecked(model.towers) }, new Map(), asDetected);
    console.log(`Set | FAR | TAR of ${stock.name}, unrefined | TAR of ${model.name} | Gain, paired | Misses | TAR`);
    for (const row of rows) {
      const before = await measureStock(row);
      const after = await measureModel(row);
      const tars = [before, after].map(
        ({ tar, interval }) => `${percentText(tar)} (${interval.map(percentText).join(' to ')})`,
      );
      const changes = after.hits.map(({ score }, i) => score - before.hits[i]!.score);
      const gain = gainOf(changes, after.hits).interval.map((end) => (100 * end).toFixed(1));
      const ratios = [(1 - after.tar) / (1 - before.tar), after.tar / before.tar].map((ratio) =>
        Number.isNaN(ratio) ? 'none' : `${ratio.toFixed(2)}×`,
      );
      console.log([row[0], row[2], ...tars, gain.join(' to '), ...ratios].join(' | '));
    }
  });
}
