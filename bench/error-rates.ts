// How the stated error rates hold on people that the calibration never saw, for searches of several sizes.
import { hash } from 'node:crypto';
import { basename, join } from 'node:path';
import { strangerScores, type Labelled } from '../app/domain/calibration.ts';
import { scoreOf } from '../app/domain/embeddings.ts';
import { baselineOf, meaningOf, type Calibration, type Meaning } from '../app/domain/error-rates.ts';
import { filesOf, type Photo, type Trial } from '../app/domain/trials.ts';
import { embedFiles, type Embedded } from '../app/services/embed-files.ts';
import { PROTOCOLS } from '../app/store/datasets/protocols.ts';
import { listFiles } from '../app/store/sources.ts';
import { DATA, inWorkbench } from './places.ts';

const STATED = 0.001;
const SIZES = [5, 50, Infinity];

async function trials(): Promise<Record<string, Trial>> {
  const london = async (folder: string): Promise<Photo[]> =>
    (await listFiles([join(DATA, 'london', folder)])).map((file) => ({ file, person: basename(file).slice(0, 3) }));
  const lfw = await PROTOCOLS['id-spot'](join(DATA, 'lfw'));
  const rmfrd = await PROTOCOLS.rmfrd(join(DATA, 'rmfrd'));
  return {
    'LFW test half': lfw,
    London: { id: await london('neutral_front'), spot: await london('smiling_front') },
    'MFR2 masked': await PROTOCOLS['mfr2-masked'](join(DATA, 'mfr2')),
    'RMFRD masked': rmfrd,
    'RMFRD unmasked': { id: rmfrd.id, spot: rmfrd.id },
    'RMFRD in a crowd of LFW': { id: rmfrd.id, spot: [...rmfrd.id.filter((_, i) => i % 3 === 0), ...lfw.spot] },
  };
}

type Face = Labelled & Photo;

function faces(photos: Photo[], embedded: Embedded[]): Face[] {
  return embedded.flatMap(({ embedding }, i) => (embedding ? { ...photos[i]!, embedding } : []));
}

function search(scores: Float32Array, calibration: Calibration): Meaning[] {
  const baseline = baselineOf(scores, calibration);
  return Array.from(scores, (score) => meaningOf(score, scores.length, baseline, calibration));
}

function percent(flags: boolean[]): string {
  return `${((100 * flags.filter(Boolean).length) / flags.length).toFixed(1)}%`;
}

function measure(ids: Face[], spots: Face[], calibration: Calibration): Record<string, string> {
  const shuffled = spots.toSorted((p, q) =>
    hash('sha256', basename(p.file)).localeCompare(hash('sha256', basename(q.file))),
  );
  const rows = ids.map((id) => strangerScores(id, shuffled));
  const columns = SIZES.map((size) => {
    let [pairs, hits] = [0, 0];
    const alarms = rows.flatMap((row) => {
      const length = Math.min(size, row.length);
      return Array.from({ length: Math.floor(row.length / length) }, (_, i) => {
        const meanings = search(row.subarray(i * length, (i + 1) * length), calibration);
        pairs += length;
        hits += meanings.filter(({ falseMatchRate }) => falseMatchRate! <= STATED).length;
        return meanings.some(({ standsOut }) => standsOut);
      });
    });
    return [`${size === Infinity ? 'all' : size} faces`, `${(hits / pairs / STATED).toFixed(2)}×, ${percent(alarms)}`];
  });
  const present = ids.flatMap((id, i) =>
    spots
      .filter(({ person, file }) => person === id.person && file !== id.file)
      .map(
        (spot) =>
          search(Float32Array.of(scoreOf(id.embedding, spot.embedding), ...rows[i]!), calibration)[0]!.standsOut,
      ),
  );
  return { ...Object.fromEntries(columns), 'person stands out': percent(present) };
}

export async function errorRates(): Promise<void> {
  const table: Record<string, object> = {};
  await inWorkbench({}, async (context) => {
    const model = await context.models.model();
    if (!model.calibration) throw new Error(`The model ${model.name} has no calibration.`);
    for (const [name, trial] of Object.entries(await trials())) {
      const { id, spot } = await embedFiles(context, model, filesOf(trial), { pick: 'central' });
      const [ids, spots] = [faces(trial.id, id), faces(trial.spot, spot)];
      table[name] = {
        found: `${ids.length}/${id.length}, ${spots.length}/${spot.length}`,
        ...measure(ids, spots, model.calibration),
      };
    }
  });
  console.log(
    'Strangers only: the rate observed at a stated 0.1%, as a multiple of it; searches in which somebody stands out.',
  );
  console.table(table);
}
