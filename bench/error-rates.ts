// How the stated error rates hold on people that the calibration never saw, for searches of several sizes.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { strangerScores, type Labelled } from '../app/domain/calibration.ts';
import { scoreOf } from '../app/domain/embeddings.ts';
import { baselineOf, meaningOf, type Calibration, type Meaning } from '../app/domain/error-rates.ts';
import type { Role } from '../app/domain/faces.ts';
import { embedFiles, type Embedded } from '../app/services/embed-files.ts';
import { readPeople } from '../app/store/datasets/people.ts';
import { listFiles } from '../app/store/sources.ts';
import { DATA, inWorkbench } from './places.ts';

const STATED = 0.001;
const SIZES = [5, 50, Infinity];

function rowsOf(file: string): string[][] {
  return readFileSync(join(DATA, file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(',').map((cell) => cell.trim()));
}

async function dataSets(): Promise<Record<string, Record<Role, string[]>>> {
  const lfw = (await readPeople(join(DATA, 'lfw'))).filter(({ half }) => half === 'test');
  const mfr2 = (masked: boolean): string[] =>
    rowsOf('mfr2/mfr2_labels.txt')
      .filter(([, , mask]) => (mask !== 'no-mask') === masked)
      .map(([name = '', number = '']) => join(DATA, 'mfr2', name, `${name}_${number.padStart(4, '0')}.png`));
  const rmfrd = (masked: string): string[] =>
    rowsOf('rmfrd/labels.csv').flatMap(([path = '', , mask]) => (mask === masked ? join(DATA, 'rmfrd', path) : []));
  const london = (folder: string): Promise<string[]> => listFiles([join(DATA, 'london', folder)]);
  return {
    'LFW test half': { id: lfw.map(({ images }) => images[0]!), spot: lfw.flatMap(({ images }) => images.slice(1, 6)) },
    London: { id: await london('neutral_front'), spot: await london('smiling_front') },
    'MFR2 masked': { id: mfr2(false), spot: mfr2(true) },
    'RMFRD masked': { id: rmfrd('0'), spot: rmfrd('1') },
    'RMFRD unmasked': { id: rmfrd('0'), spot: rmfrd('0') },
  };
}

type Photo = Labelled & { file: string };

function photos(files: Embedded[]): Photo[] {
  return files.flatMap(({ receipt: { file }, embedding }) => {
    const person = file.includes('london') ? basename(file).slice(0, 3) : basename(dirname(file));
    return embedding ? { person, embedding, file } : [];
  });
}

function search(scores: Float32Array, calibration: Calibration): Meaning[] {
  const baseline = baselineOf(scores, calibration);
  return Array.from(scores, (score) => meaningOf(score, scores.length, baseline, calibration));
}

function percent(flags: boolean[]): string {
  return `${((100 * flags.filter(Boolean).length) / flags.length).toFixed(1)}%`;
}

function measure(ids: Photo[], spots: Photo[], calibration: Calibration): Record<string, string> {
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
    for (const [name, files] of Object.entries(await dataSets())) {
      const { id, spot } = await embedFiles(context, model, files, 'central');
      const [ids, spots] = [photos(id), photos(spot)];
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
