import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

export interface LabelledPair {
  id: string;
  spot: string;
  same: boolean;
  fold: number;
}

/** LFW's `pairs.txt`: the number of folds and of pairs of each kind in one, then "name 1 2" or "name 1 other 2". */
export async function readLfwPairs(folder: string): Promise<LabelledPair[]> {
  const list = join(folder, 'pairs.txt');
  const text = await readFile(list, 'utf8').catch(() => {
    throw new Error(`${list} cannot be read. The lfw protocol needs LFW's pairs.txt beside its folders of people.`);
  });
  const [header, ...rows] = text
    .split('\n')
    .map((line, i) => ({ line: i + 1, fields: line.trim().split(/\s+/) }))
    .filter(({ fields }) => fields[0]);
  const [folds = 0, perKind = 0] = header?.fields.map(Number) ?? [];
  if (!(folds > 1 && perKind > 0))
    throw new Error(`${list} must begin with its numbers of folds and of pairs, as in "10 300".`);

  const pairs = rows.map(({ line, fields }, i) => {
    const same = fields.length === 3;
    const [person = '', first = '', other = '', second = ''] = same ? fields.toSpliced(2, 0, fields[0]!) : fields;
    if (fields.length > 4 || ![first, second].every((number) => /^\d+$/.test(number))) {
      throw new Error(`Line ${line} of ${list} is neither "name 1 2" nor "name 1 other 2".`);
    }
    const image = (name: string, number: string): string =>
      join(folder, name, `${name}_${number.padStart(4, '0')}.jpg`);
    return { id: image(person, first), spot: image(other, second), same, fold: Math.floor(i / (2 * perKind)) };
  });
  if (pairs.length !== 2 * folds * perKind) {
    throw new Error(`${list} announces ${2 * folds * perKind} pairs but has ${pairs.length}.`);
  }
  return pairs;
}
