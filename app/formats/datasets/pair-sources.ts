// The labelled pairs that an admin brings: a folder with one subfolder a person, or a sheet.
import { statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { isSystemFile } from '../../domain/shared/file-kinds.ts';
import { letters } from '../../domain/shared/names.ts';
import { FILE_NAME } from '../../domain/shared/seats.ts';
import { LABELS, type Label } from '../../domain/training/pairs.ts';
import { listFiles } from '../files/sources.ts';
import { fileFinder } from '../sheets/paths.ts';
import { notUtf8, readSheet } from '../sheets/read.ts';

export const PAIR_SOURCE = z.strictObject({
  /** Each person's photos, of which the first with a face is the ID photo. */
  people: z.array(z.array(FILE_NAME)),
  pairs: z.array(z.strictObject({ id: FILE_NAME, spot: FILE_NAME, label: z.enum(LABELS), row: z.int() })),
  problems: z.array(z.string()),
});
export type PairSource = z.infer<typeof PAIR_SOURCE>;

const COLUMNS = {
  id: ['ID photo', 'id file', 'id image', 'id path', 'photo 1', 'image 1', 'file 1', 'first'],
  spot: [
    'spot',
    'still',
    'CCTV',
    'CCTV still',
    'CCTV image',
    'surveillance still',
    'surveillance image',
    'spot photo',
    'spot file',
    'spot image',
    'spot path',
    'photo 2',
    'image 2',
    'file 2',
    'second',
  ],
  label: ['same', 'same person', 'is same', 'label', 'match', 'is match'],
  // Often a row number, so it is the ID photo only where no other column is.
  bare: ['id'],
};

const ANSWERS: Record<Label, string[]> = {
  same: ['yes', 'y', '1', 'true', 'same', 'match'],
  different: ['no', 'n', '0', 'false', 'different', 'diff', 'no match'],
};

const HIDDEN = /^(\.|__MACOSX$)/i;

export async function peopleInFolder(folder: string): Promise<PairSource> {
  const paths = (await listFiles([folder])).map((file) => relative(folder, file).split(sep));
  const kept = paths.filter((parts) => !parts.some((part) => HIDDEN.test(part) || isSystemFile(part)));
  const people = Map.groupBy(
    kept.filter(({ length }) => length > 1),
    (parts) => join(...parts.slice(0, -1)),
  );
  if (people.size === 0) throw new Error(`${folder} has no subfolder with photos. It needs one for each person.`);
  const nested = [...people.keys()].find((name) => name.includes(sep));
  if (nested) {
    throw new Error(
      `It is unclear who is who in ${folder}: ${nested} is a folder inside a person's. Put each person's photos in one subfolder.`,
    );
  }
  return {
    people: [...people.values()].map((photos) => photos.map((parts) => join(folder, ...parts))),
    pairs: [],
    problems: kept.flatMap((parts) =>
      parts.length === 1 ? `${join(folder, ...parts)}: It is in no person's folder.` : [],
    ),
  };
}

function labelOf(typed: string): Label | undefined {
  const answer = typed !== '' && Number.isFinite(Number(typed)) ? String(Number(typed)) : letters(typed);
  return LABELS.find((label) => ANSWERS[label].some((each) => letters(each) === answer));
}

async function fromSheet(sheet: string): Promise<PairSource> {
  const { rows, unknown } = await readSheet(sheet, {
    columns: COLUMNS,
    required: ['spot'],
    usual: '"ID photo", "spot" and "same"',
  });
  if (rows[0]!.cells.id === undefined && rows[0]!.cells.bare === undefined)
    throw new Error(`${sheet} needs a column "ID photo".`);
  if (rows[0]!.cells.label === undefined && unknown.length > 0) {
    throw new Error(
      `${sheet} has no column "same". If "${unknown[0]}" says whether a pair is one person, rename it; if all pairs are, remove it.`,
    );
  }
  const source: PairSource = { people: [], pairs: [], problems: [] };
  const pathOf = fileFinder(sheet);
  for (const {
    number: row,
    cells: { bare, id = bare, spot, label: typed },
  } of rows) {
    const label = typed === undefined ? 'same' : labelOf(typed);
    const problem =
      !id || !spot
        ? 'It needs both an ID photo and a spot.'
        : notUtf8(sheet, [id, spot]) || (!label && `Its "same" must be yes or no, not "${typed}".`);
    if (problem) source.problems.push(`Row ${row}: ${problem}`);
    else source.pairs.push({ row, id: pathOf(id!), spot: pathOf(spot!), label: label! });
  }
  return source;
}

export function readPairSource(path: string): Promise<PairSource> {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? peopleInFolder(resolve(path))
    : fromSheet(resolve(path));
}
