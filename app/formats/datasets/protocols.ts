// Each protocol, from its data set's folder as its authors lay it out.
import { basename, dirname, join } from 'node:path';
import { letters } from '../../domain/shared/names.ts';
import { idSpotTrial, type Photo, type Trial } from '../../domain/statistics/trials.ts';
import { readList, type Row } from './lists.ts';
import { readPeople } from './people.ts';

const FOLDS = 10;

interface ListedPair {
  files: [id: string, spot: string];
  /** Whose the first image is, where the list says. */
  person: string;
  same: boolean;
  fold: number;
}

function trialOf(pairs: ListedPair[]): Trial {
  return {
    id: pairs.map(({ files, person }) => ({ file: files[0], person })),
    spot: pairs.map(({ files, person, same }) => ({ file: files[1], person: same ? person : `not ${person}` })),
    folds: pairs.map(({ fold }) => fold),
  };
}

function inFolder(folder: string, path: string): string {
  return join(folder, path.replaceAll('\\', '/'));
}

function numberedImage(folder: string, name: string, number: string, extension: string): string {
  return join(folder, name, `${name}_${number.padStart(4, '0')}.${extension}`);
}

function namedPair(folder: string, extension: string, { fields, reject }: Row, fold: number): ListedPair {
  const same = fields.length === 3;
  const [person = '', first = '', other = '', second = ''] = same ? fields.toSpliced(2, 0, fields[0]!) : fields;
  if (fields.length > 4 || ![first, second].every((number) => /^\d+$/.test(number)))
    reject('"name 1 2" or "name 1 other 2"');
  return {
    person,
    same,
    fold,
    files: [numberedImage(folder, person, first, extension), numberedImage(folder, other, second, extension)],
  };
}

async function lfw(folder: string): Promise<Trial> {
  const list = join(folder, 'pairs.txt');
  const [header, ...rows] = await readList(list, true);
  const [folds = 0, perKind = 0] = header?.fields.map(Number) ?? [];
  if (!(folds > 1 && perKind > 0))
    throw new Error(`${list} must begin with its numbers of folds and of pairs, as in "10 300".`);
  const pairs = rows.map((row, i) => namedPair(folder, 'jpg', row, Math.floor(i / (2 * perKind))));
  if (pairs.length !== 2 * folds * perKind)
    throw new Error(`${list} announces ${2 * folds * perKind} pairs but has ${pairs.length}.`);
  return trialOf(pairs);
}

/** The list has no folds, so its pairs are dealt round. */
async function mfr2(folder: string): Promise<Trial> {
  return trialOf(
    (await readList(join(folder, 'pairs.txt'), true)).map((row, i) => namedPair(folder, 'png', row, i % FOLDS)),
  );
}

async function cfp(folder: string, split: 'FF' | 'FP'): Promise<Trial> {
  const protocol = join(folder, 'Protocol');
  const numbered = async (view: string): Promise<Map<string | undefined, string>> => {
    const rows = await readList(join(protocol, `Pair_list_${view}.txt`), true);
    return new Map(
      rows.map(({ fields: [number, path], reject }) => [
        number,
        inFolder(protocol, path ?? reject('"1 ../Data/…/01.jpg"')),
      ]),
    );
  };
  const firsts = await numbered('F');
  const seconds = await numbered(split[1]!);
  const pairs: ListedPair[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    for (const kind of ['same', 'diff']) {
      for (const { fields, reject } of await readList(
        join(protocol, 'Split', split, String(fold + 1).padStart(2, '0'), `${kind}.txt`),
      )) {
        const [id, spot] = [firsts.get(fields[0]), seconds.get(fields[1])].map(
          (file) => file ?? reject('"1,2", with listed images'),
        );
        pairs.push({ fold, same: kind === 'same', person: join(id!, '..', '..'), files: [id!, spot!] });
      }
    }
  }
  return trialOf(pairs);
}

/** Aligned crops, listed fold after fold. The list names nobody, so each pair counts as a person. */
async function agedb(folder: string): Promise<Trial> {
  const rows = await readList(join(folder, 'agedb_30_ann.txt'), true);
  const pairs = rows.map(({ fields: [label = '', id = '', spot], reject }, i): ListedPair => {
    if (!['0', '1'].includes(label) || !spot) return reject('"1 path path", with 1 for one person and 0 for two');
    return {
      person: id,
      same: label === '1',
      fold: Math.floor((FOLDS * i) / rows.length),
      files: [inFolder(folder, id), inFolder(folder, spot)],
    };
  });
  return { ...trialOf(pairs), aligned: true };
}

/** Every unmasked image against every masked one. */
function realMasks(photos: (Photo & { masked: boolean })[]): Trial {
  return { id: photos.filter(({ masked }) => !masked), spot: photos.filter(({ masked }) => masked) };
}

async function mfr2Masked(folder: string): Promise<Trial> {
  return realMasks(
    (await readList(join(folder, 'mfr2_labels.txt'))).map(({ fields: [person = '', number = '', mask], reject }) => {
      if (!mask || !/^\d+$/.test(number)) return reject('"name, 1, no-mask"');
      return { person, file: numberedImage(folder, person, number, 'png'), masked: mask.toLowerCase() !== 'no-mask' };
    }),
  );
}

async function rmfrd(folder: string): Promise<Trial> {
  const list = join(folder, 'labels.csv');
  const rows = await readList(list);
  const columnsOf = ({ cells }: Row): number[] =>
    ['path', 'person', 'masked'].map((name) => cells.map(letters).indexOf(name));
  const header = rows.findIndex((row) => !columnsOf(row).includes(-1));
  if (header < 0) throw new Error(`${list} needs a header with the columns path, person and masked.`);
  return realMasks(
    rows.slice(header + 1).map(({ cells, reject }) => {
      const [path = '', named = '', masked] = columnsOf(rows[header]!).map((column) => cells[column]);
      const file = inFolder(folder, path);
      // The folder says whose a photo is too, so a slip in either is caught instead of making a new person.
      const person = basename(dirname(file));
      if (letters(named) !== letters(person) || !masked || ![0, 1].includes(Number(masked))) {
        reject('"name/photo.jpg,name,1", with the same name twice, and 0 or 1 for masked');
      }
      return { person, file, masked: Number(masked) === 1 };
    }),
  );
}

export const PROTOCOLS = {
  lfw,
  'cfp-ff': (folder: string) => cfp(folder, 'FF'),
  'cfp-fp': (folder: string) => cfp(folder, 'FP'),
  agedb,
  mfr2,
  'id-spot': async (folder: string) => idSpotTrial(await readPeople(folder, 'test')),
  'mfr2-masked': mfr2Masked,
  rmfrd,
};
