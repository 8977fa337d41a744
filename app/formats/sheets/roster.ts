// A sheet of names, references and photos.
import { resolve } from 'node:path';
import { z } from 'zod';
import { labelOf, referenceIn } from '../../domain/rosters/subjects.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { keysOf } from '../../domain/shared/keyed.ts';
import { cleanName, optionalName } from '../../domain/shared/names.ts';
import { FILE_NAME } from '../../domain/shared/seats.ts';
import { fieldReader, FIELDS } from './fields.ts';
import { picturesByRow } from './owners.ts';
import { fileLocator, type Locate } from './paths.ts';
import { photoReader } from './photos.ts';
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

/** What Excel leaves of a long number or a broken formula. Different people's would be alike. */
const SPOILT = /^(\d([.,]\d+)?E\+\d+|#(REF|VALUE|NUM|DIV\/0)!|#NAME\?)$/i;

/** Leaves out what is spoilt, or too long to keep. */
function personOf(typedName: string, typedReference: string): Pick<Row, 'name' | 'reference' | 'subject' | 'problem'> {
  const person: ReturnType<typeof personOf> = {};
  try {
    const isSpoilt = SPOILT.test(typedReference);
    if (!isSpoilt) person.reference = referenceIn(optionalName(typedReference));
    person.name = optionalName(typedName);
    if (isSpoilt)
      throw new Error(`A spreadsheet has spoilt its reference to ${typedReference}. Enter it again as text.`);
    if (!person.name && !person.reference) throw new Error('It needs a name or a reference.');
    person.subject = cleanName(labelOf(person.name, person.reference ?? null));
  } catch (error) {
    person.problem = messageOf(error);
  }
  return person;
}

export const ROSTER_ROWS = z.array(
  z.strictObject({
    row: z.int().positive().nullish(),
    file: FILE_NAME,
    /** A picture in the workbook or, with an empty chain, a Windows path that leads nowhere. */
    inside: z.strictObject({ entry: FILE_NAME, chain: z.array(z.int().nonnegative()).max(1) }).optional(),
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

async function rowsOf(sheet: string, locate: Locate, withFields: boolean): Promise<Row[]> {
  const { rows, header, headerRow, positions, worksheet } = await readSheet(sheet, {
    columns: COLUMNS,
    required: ['photo'],
    repeatable: ['holder', 'holderName'],
    usual: '"name", "reference" and "photo"',
  });
  if (keysOf(COLUMNS).every((column) => column === 'photo' || positions[column] < 0))
    throw new Error(`${sheet} needs a column "name" or "reference".`);
  const pictures = await picturesByRow(worksheet, headerRow);
  const photosOf = photoReader(sheet, locate, header, positions.photo);
  const fieldsOf = withFields ? fieldReader(sheet, header, worksheet.isText) : undefined;
  const referenceColumn = (['reference', 'holder'] as const).find((column) => positions[column] >= 0) ?? 'bare';

  const listed = rows.flatMap(({ number: row, cells }): Row[] => {
    const y = row - 1;
    const nameColumns = nameColumnsOf(cells);
    const used = (['photo', referenceColumn, ...nameColumns] as const).map((column) => positions[column]);
    const { problem: unnamed, ...person } = personOf(
      nameColumns.map((column) => cells[column]).join(' '),
      cells[referenceColumn] ?? '',
    );
    const other = fieldsOf?.(worksheet.shownAt(y), used);
    const photos = photosOf(cells.photo!, worksheet.linkAt(y, positions.photo), pictures.get(y));
    pictures.delete(y);
    const fault = notUtf8(sheet, Object.values(cells)) || unnamed || other?.problem;
    return (fault && photos.some((photo) => 'file' in photo) ? [{ problem: fault }] : photos).map((photo) => ({
      row,
      ...('file' in photo ? photo : { file: sheet, problem: `Row ${row}: ${photo.problem}` }),
      ...person,
      ...(other && { fields: other.fields }),
    }));
  });
  const strays = [...pictures.keys()].map((y) => ({
    row: y + 1,
    file: sheet,
    problem: `Row ${y + 1}: It has a picture, but no name or reference. Move the picture into its person’s row.`,
  }));
  return [...listed, ...strays].toSorted((p, q) => p.row! - q.row!);
}

/**
 * A row comes once for each of its photos and problems. With a problem it still says whose it is, so that nobody is taken
 * for removed.
 */
export function readRoster(path: string, { withFields = true } = {}): Promise<Row[]> {
  const sheet = resolve(path);
  return rowsOf(sheet, fileLocator(sheet), withFields);
}

/** The rows of the pictures in a workbook, by their entries. It looks at no other file, so a server may ask it of a seat's. */
export async function picturedIn(workbook: string): Promise<Map<string | undefined, Row[]>> {
  const rows = await rowsOf(workbook, (file) => ({ file, exists: false }), false);
  return Map.groupBy(rows, ({ inside }) => inside?.entry);
}
