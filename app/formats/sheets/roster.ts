// A sheet of names, references and photo files.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import type { Source } from '../../domain/imports/imports.ts';
import { labelOf, referenceIn } from '../../domain/rosters/subjects.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { keysOf } from '../../domain/shared/keyed.ts';
import { cleanName, optionalName } from '../../domain/shared/names.ts';
import { FILE_NAME } from '../../domain/shared/seats.ts';
import { fieldReader, FIELDS } from './fields.ts';
import { fileFinder } from './paths.ts';
import { notUtf8, readSheet, type SheetRow } from './read.ts';

/** Whose number a column can hold, and what sheets call such a number. A case's or a phone's is nobody's. */
// prettier-ignore
const HOLDERS = ['employee', 'emp', 'staff', 'personnel', 'payroll', 'worker', 'badge', 'officer', 'service', 'student', 'pupil', 'member',
  'membership', 'visitor', 'customer', 'client', 'patient', 'resident', 'user', 'person', 'personal', 'individual', 'subject', 'suspect', 'nominal',
  'custody', 'booking', 'arrest', 'detainee', 'inmate', 'prisoner', 'prison', 'offender', 'PNC', 'CRO', 'FBI', 'state', 'national', 'citizen',
  'passport', 'licence', 'license', 'identity', 'identification', 'ID card', 'card', 'registration', 'record', 'unique'];
const NUMBERS = [
  'ID',
  'ID number',
  'ID no',
  'identifier',
  'number',
  'no',
  'nr',
  'num',
  'ref',
  'reference',
  'reference number',
  'code',
];

// prettier-ignore
const COLUMNS = {
  photo: ['photo', 'photo file', 'photo path', 'ID photo', 'image', 'image file', 'image path', 'picture', 'file', 'file name', 'path'],
  name: ['name', 'full name', 'subject', 'person'],
  given: ['first name', 'given name', 'given names', 'forename', 'forenames'],
  family: ['last name', 'family name', 'surname'],
  reference: ['reference', 'ref', 'reference number', 'reference no', 'ref no', 'ID number', 'ID no', 'record number'],
  holder: [...HOLDERS.flatMap((holder) => NUMBERS.map((number) => `${holder} ${number}`)), 'identifier', 'URN', 'UID', 'SID', 'UCN', 'Personalnummer', 'matricule'],
  holderName: HOLDERS.map((holder) => `${holder} name`),
  // Often a row number, so it is the reference only where no other column is.
  bare: ['id'],
};

type Column = keyof typeof COLUMNS;
type Cells = SheetRow<Column>['cells'];

function nameColumnsOf({ name, given, family }: Cells): Column[] {
  if (given === undefined) return name === undefined && family === undefined ? ['holderName'] : ['name', 'family'];
  return name && !family ? ['name'] : ['given', 'family'];
}

/** Leaves out what is too long to keep. */
function personOf(typedName: string, typedReference: string): Pick<Row, 'name' | 'reference' | 'subject' | 'problem'> {
  const person: ReturnType<typeof personOf> = {};
  try {
    person.reference = referenceIn(optionalName(typedReference));
    person.name = optionalName(typedName);
    if (!person.name && !person.reference) throw new Error('It needs a name or a reference.');
    person.subject = cleanName(labelOf(person.name, person.reference));
  } catch (error) {
    person.problem = messageOf(error);
  }
  return person;
}

const WINDOWS_PATH = /\\|^"?[a-z]:/i;

/** A Windows path that leads nowhere is kept as an entry of the sheet, so that a retry knows where to look for it. */
function photoOf(sheet: string, typed: string, file: string): Source {
  return !WINDOWS_PATH.test(typed) || existsSync(file)
    ? { file }
    : { file: sheet, inside: { entry: typed, chain: [] } };
}

export const ROSTER_ROWS = z.array(
  z.strictObject({
    row: z.int().positive().nullish(),
    file: FILE_NAME,
    inside: z.strictObject({ entry: FILE_NAME, chain: z.array(z.int()).max(0) }).optional(),
    subject: z.string().transform(cleanName).nullish(),
    reference: z.string().transform(optionalName).nullish(),
    problem: z.string().max(100_000).optional(),
    /** The name without its reference. */
    name: z.string().transform(optionalName).optional(),
    /** The sheet's other columns, by their headings, without the empty cells. */
    fields: FIELDS.optional(),
  }),
);

type Row = z.infer<typeof ROSTER_ROWS>[number];

/** A row with a problem still says whose it is, so that nobody is taken for removed. */
export async function readRoster(path: string, { withFields = true } = {}): Promise<Row[]> {
  const sheet = resolve(path);
  const { rows, header, positions } = await readSheet(sheet, {
    columns: COLUMNS,
    required: ['photo'],
    repeatable: ['holder', 'holderName'],
    usual: '"name", "reference" and "photo"',
  });
  if (keysOf(COLUMNS).every((column) => column === 'photo' || positions[column] < 0))
    throw new Error(`${sheet} needs a column "name" or "reference".`);
  const find = fileFinder(sheet);
  const fieldsOf = withFields ? fieldReader(sheet, header) : undefined;
  const referenceColumn = (['reference', 'holder'] as const).find((column) => positions[column] >= 0) ?? 'bare';

  return rows.map(({ number: row, cells, shown }) => {
    const nameColumns = nameColumnsOf(cells);
    const used = (['photo', referenceColumn, ...nameColumns] as const).map((column) => positions[column]);
    const { problem: unnamed, ...person } = personOf(
      nameColumns.map((column) => cells[column]).join(' '),
      cells[referenceColumn] ?? '',
    );
    const { problem: unkept, ...fields } = fieldsOf?.(shown, used) ?? {};
    const problem = cells.photo ? notUtf8(sheet, Object.values(cells)) || unnamed || unkept : 'It names no photo.';
    const photo = problem
      ? { file: sheet, problem: `Row ${row}: ${problem}` }
      : photoOf(sheet, cells.photo!, find(cells.photo!));
    return { row, ...photo, ...person, ...fields };
  });
}
