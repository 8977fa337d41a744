// The photos of faces in an ANSI/NIST-ITL transaction, in its traditional encoding (NIST Special Publication 500-290).
import { formatOf, type Format } from '../domain/shared/file-kinds.ts';
import type { Rejection } from '../domain/shared/receipts.ts';

/** What parts a record's fields, a field's subfields, and their items. */
const FIELDS = '\x1D';
const SUBFIELDS = '\x1E';
const ITEMS = '\x1F';
/** Records of these types have no tags, and begin with their length in four bytes. */
const BINARY_TYPES = [3, 4, 5, 6, 7, 8];
const PHOTO = { type: 10, subject: 3, data: 999 };
const CONTENTS = 3;
const PHOTO_FORMATS: (Format | undefined)[] = ['JPEG', 'PNG', 'JP2', 'J2K'];
/** Enough for a tag, and for a length after it. */
const TAG_BYTES = 32;

/** Each field's bytes by its number. The data comes last, and may hold any byte. */
function fieldsOf(record: Buffer): Map<number, Buffer> {
  const fields = new Map<number, Buffer>();
  // The record ends with a separator of its own.
  for (let at = 0, tag; (tag = /^\d+\.(\d+):/.exec(record.toString('latin1', at, at + TAG_BYTES)));) {
    const next = Number(tag[1]) === PHOTO.data ? -1 : record.indexOf(FIELDS, at, 'latin1');
    fields.set(Number(tag[1]), record.subarray(at + tag[0].length, next));
    if (next < 0) break;
    at = next + 1;
  }
  return fields;
}

function lengthOf(record: Buffer, type: number): number {
  if (BINARY_TYPES.includes(type)) return record.length >= 4 ? record.readUInt32BE() : 0;
  return Number(/^\d+\.0*1:(\d+)/.exec(record.toString('latin1', 0, TAG_BYTES))?.[1] ?? 0);
}

function unreadable(reason: string): Rejection {
  return { status: 'unreadable', reason: `It is an ANSI/NIST record ${reason}` };
}

/** A photo that cannot be read keeps its place among the others. */
export function facePhotosIn({ buffer, byteOffset, length }: Uint8Array): (Uint8Array | Rejection)[] {
  let rest = Buffer.from(buffer, byteOffset, length);
  const contents =
    fieldsOf(rest.subarray(0, lengthOf(rest, 1)))
      .get(CONTENTS)
      ?.toString('latin1') ?? '1';
  const photos: (Uint8Array | Rejection)[] = [];
  for (const type of contents.split(SUBFIELDS).map((entry) => Number(entry.split(ITEMS)[0]))) {
    const size = lengthOf(rest, type);
    if (size === 0 || size > rest.length)
      return [...photos, unreadable('that is damaged or cut off. Ask for it again.')];
    const fields = type === PHOTO.type ? fieldsOf(rest.subarray(0, size)) : undefined;
    rest = rest.subarray(size);
    const data = fields?.get(PHOTO.data);
    // The others show scars, marks and tattoos.
    if (!data || fields!.get(PHOTO.subject)?.toString().trim().toUpperCase() !== 'FACE') continue;
    photos.push(
      PHOTO_FORMATS.includes(formatOf(data))
        ? data
        : unreadable('whose photo is not in JPEG, JPEG 2000 or PNG. Save the photo from a NIST viewer, and add that.'),
    );
  }
  return photos.length > 0 ? photos : [unreadable('with no photo of a face (type 10).')];
}
