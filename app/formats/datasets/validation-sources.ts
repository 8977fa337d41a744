// The labelled photos that a unit validates on: a folder with one subfolder a person, or a sheet with a row a photo.
import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { z } from 'zod';
import { letters, nameKey } from '../../domain/shared/names.ts';
import { FILE_NAME } from '../../domain/shared/seats.ts';
import { fileFinder } from '../sheets/paths.ts';
import { notUtf8, readSheet } from '../sheets/read.ts';
import { peopleInFolder } from './pair-sources.ts';

const LISTED_PHOTO = z.object({
  file: FILE_NAME,
  /** Its value in each declared column. */
  labels: z.array(z.string()),
});
const LISTED_PERSON = z.strictObject({ name: z.string(), id: LISTED_PHOTO, stills: z.array(LISTED_PHOTO) });

export const VALIDATION_SOURCE = z.strictObject({
  people: z.array(LISTED_PERSON),
  columns: z.array(z.string()),
  problems: z.array(z.string()),
});

export type ListedPhoto = z.infer<typeof LISTED_PHOTO>;
export type ListedPerson = z.infer<typeof LISTED_PERSON>;
export type ValidationSource = z.infer<typeof VALIDATION_SOURCE>;

// prettier-ignore
const COLUMNS = {
  person: ['person', 'name', 'full name', 'subject', 'identity', 'person ID', 'subject ID', 'reference'],
  photo: ['photo', 'photo file', 'photo path', 'image', 'image file', 'image path', 'picture', 'file', 'file name', 'path'],
  role: ['role', 'photo type', 'image type', 'kind of photo', 'is ID', 'is ID photo'],
};
const ROLES = {
  id: ['ID', 'ID photo', 'reference', 'yes', 'true', '1'],
  spot: ['', 'still', 'spot', 'CCTV', 'no', 'false', '0'],
};
/** A column with more values than this is a note or a number, and no group. */
const MOST_GROUPS = 50;

type Row = ListedPhoto & { person: string; isId: boolean };

/** The photo that is marked as the ID photo, or else the first. Further marked ones are no stills. */
function personOf(rows: Row[]): ListedPerson {
  const id = rows.find(({ isId }) => isId) ?? rows[0]!;
  return { name: id.person, id, stills: rows.filter((row) => row !== id && !row.isId) };
}

async function fromFolder(folder: string): Promise<ValidationSource> {
  const { people, problems } = await peopleInFolder(folder);
  const rowOf = (file: string): Row => ({
    file,
    labels: [],
    person: basename(dirname(file)),
    isId: /^id(?!\p{L})/iu.test(basename(file)),
  });
  return { people: people.map((files) => personOf(files.map(rowOf))), columns: [], problems };
}

/** Values that are mostly one person's own would name people. */
function isGrouping(rows: Row[], column: number): boolean {
  const groups = [...Map.groupBy(rows, ({ labels }) => labels[column]!)].filter(([value]) => value !== '');
  const shared = groups.filter(([, members]) => new Set(members.map(({ person }) => nameKey(person))).size > 1);
  return groups.length <= MOST_GROUPS && shared.length > 0 && 2 * shared.length >= groups.length;
}

async function fromSheet(sheet: string): Promise<ValidationSource> {
  const layout = { columns: COLUMNS, usual: '"person" and "photo"' };
  const { rows: typed, unknown } = await readSheet(sheet, { ...layout, required: ['person', 'photo'] });
  const pathOf = fileFinder(sheet);
  const problems: string[] = [];
  // However a value is typed, it is one group, under its first spelling.
  const spellings = unknown.map(() => new Map<string, string>());
  function labelOf(value: string, column: number): string {
    const known = spellings[column]!;
    if (!known.has(nameKey(value))) known.set(nameKey(value), value);
    return known.get(nameKey(value))!;
  }

  const rows = typed.flatMap(({ number, others, cells: { person, photo, role = '' } }): Row | [] => {
    const [isId, isStill] = [ROLES.id, ROLES.spot].map((words) =>
      words.some((word) => letters(word) === letters(role)),
    );
    const problem =
      !person || !photo
        ? 'It needs both a person and a photo.'
        : notUtf8(sheet, [person, photo, ...others]) ||
          (!isId && !isStill && `Its role must be "ID" or "still", not "${role}".`);
    if (problem) problems.push(`Row ${number}: ${problem}`);
    return problem ? [] : { person: person!, file: pathOf(photo!), isId: isId!, labels: others.map(labelOf) };
  });
  const kept = unknown.map((_, column) => isGrouping(rows, column));
  for (const [column, name] of unknown.entries())
    if (!kept[column]) problems.push(`The column "${name}" does not part people into groups, and was left out.`);
  const grouped = rows.map((row) => ({ ...row, labels: row.labels.filter((_, column) => kept[column]) }));
  const hasRoles = rows.some(({ isId }) => isId);
  const people = [...Map.groupBy(grouped, ({ person }) => nameKey(person)).values()].flatMap((own) => {
    if (!hasRoles || own.some(({ isId }) => isId)) return personOf(own);
    problems.push(`"${own[0]!.person}" has no row whose role is "ID", and was left out.`);
    return [];
  });
  return {
    people,
    columns: unknown.filter((_, column) => kept[column]),
    problems,
  };
}

export function readValidationSource(path: string): Promise<ValidationSource> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? fromFolder(resolve(path)) : fromSheet(resolve(path));
}
