// A case's rows on their way out of one workspace and into another, where they get new ids.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { found } from '../../domain/shared/errors.ts';
import type { Database } from '../shared/database.ts';
import { AMONG_ROWS, type Unreported } from '../standing/listed-entries.ts';

export const ROWS = z.array(z.record(z.string(), z.union([z.string(), z.number(), z.null()])));
export type Row = z.infer<typeof ROWS>[number];
export type Tables = Record<string, Iterable<Row>>;

const HELD = 'case_id = @id AND sha256 NOT IN (SELECT value FROM json_each(@images))';
const IMAGES = `(SELECT sha256 FROM case_files WHERE ${HELD})`;
const GALLERIES = '(SELECT id FROM galleries WHERE case_id = @id)';
const SEARCHES = `(SELECT id FROM searches WHERE gallery_id IN ${GALLERIES})`;
/** What another case marked, took or found in the same file is that case's work. Each such face has a detection of its own. */
const OF_OTHER_CASES =
  '(SELECT faces.detection_id FROM markings JOIN faces ON faces.id = face_id WHERE markings.case_id != @id)';
const DETECTIONS = `(SELECT id FROM detections WHERE sha256 IN ${IMAGES} AND id NOT IN ${OF_OTHER_CASES})`;
const FACES = `(SELECT id FROM faces WHERE detection_id IN ${DETECTIONS})`;

/** Which rows of each table belong to a case, parents first. Embeddings stay behind, since they can be made again. */
const OF_CASE: Record<string, string> = {
  cases: 'id = @id',
  galleries: 'case_id = @id',
  originals: `sha256 IN ${IMAGES}`,
  case_files: HELD,
  detections: `id IN ${DETECTIONS}`,
  faces: `id IN ${FACES}`,
  thumbnails: `face_id IN ${FACES}`,
  conditions: `face_id IN ${FACES}`,
  places: `face_id IN ${FACES}`,
  track_frames: `face_id IN ${FACES}`,
  stretches: `detection_id IN ${DETECTIONS}`,
  gallery_faces: `gallery_id IN ${GALLERIES} ORDER BY position`,
  markings: 'case_id = @id',
  imports: `gallery_id IN ${GALLERIES}`,
  receipts: `import_id IN (SELECT id FROM imports WHERE gallery_id IN ${GALLERIES})`,
  undone_faces: `import_id IN (SELECT id FROM imports WHERE gallery_id IN ${GALLERIES})`,
  subjects: 'case_id = @id',
  subject_faces: 'subject_id IN (SELECT id FROM subjects WHERE case_id = @id)',
  models: `id IN (SELECT model_id FROM searches WHERE id IN ${SEARCHES})`,
  groupings: 'case_id = @id',
  people: 'case_id = @id',
  person_faces: 'case_id = @id',
  batches: 'case_id = @id',
  searches: `id IN ${SEARCHES}`,
  scores: `search_id IN ${SEARCHES} AND NOT ${AMONG_ROWS}`,
  listed_entries: `search_id IN ${SEARCHES} AND NOT ${AMONG_ROWS}`,
  absent_scores: `search_id IN ${SEARCHES} UNION ALL SELECT search_id, score FROM scores WHERE ${AMONG_ROWS}`,
  search_exclusions: `search_id IN ${SEARCHES} AND face_id IN ${FACES}`,
  ...Object.fromEntries(
    ['search_probes', 'exposures', 'judgements', 'adjustments', 'corrections'].map((table) => [
      table,
      `search_id IN ${SEARCHES}`,
    ]),
  ),
};

export const TABLE_NAMES = Object.keys(OF_CASE);

/** The columns of bytes, which travel in hexadecimal. */
const BYTES: Record<string, string> = { thumbnails: 'jpeg', track_frames: 'image' };

/** The table whose ids each column holds. */
const REFERENCES: Record<string, string> = {
  case_id: 'cases',
  gallery_id: 'galleries',
  detection_id: 'detections',
  face_id: 'faces',
  probe_face_id: 'faces',
  leader: 'faces',
  replaces: 'faces',
  subject_id: 'subjects',
  import_id: 'imports',
  undone_by: 'imports',
  model_id: 'models',
  search_id: 'searches',
  batch_id: 'batches',
  person_id: 'people',
};

/** What a row must not bring along. No path in it may be read here, and its faces keep their own detection. */
const ON_ARRIVAL: Record<string, (row: Row) => Row> = {
  galleries: () => ({ size: 0, joined: 0 }),
  // Members are numbered anew, without the gaps of erased ones.
  searches: ({ through, faces = 0 }) => ({ through: typeof through === 'number' ? faces : null }),
  listed_entries: () => ({ photo_id: null, kept: 1 }),
  imports: () => ({ arrived: 1, sent: 0 }),
  receipts: ({ status, reason }) => ({
    inbox_key: null,
    upload: null,
    status: status ?? 'unreadable',
    reason: status ? (reason ?? null) : 'It had not been read when the case was exported.',
  }),
  detections: ({ detector }) => ({ detector: `${String(detector).split(' ')[0]} ${randomUUID()}` }),
};

/** The stored files that a case's rows name. An archive must bring each, or its rows could claim another case's. */
export function filesIn({ originals = [], case_files: held = [], detections = [], places = [] }: Tables): string[] {
  const named = [
    ...Iterator.from([originals, held, detections])
      .flatMap((rows) => rows)
      .map(({ sha256 }) => sha256),
    ...Iterator.from(places).map(({ picture }) => picture),
  ];
  return [...new Set(named.map(String))];
}

function selectFrom(table: string, where: string): string {
  return `SELECT *${BYTES[table] ? `, hex(${BYTES[table]}) AS ${BYTES[table]}` : ''} FROM ${table} WHERE ${where}`;
}

export const rowRepository = (db: Database) => ({
  /**
   * Each table is read as it is gone through, since a case's pictures need not fit in memory.
   * @param without the roster entries that stay behind
   */
  ofCase: (id: number, without: Unreported = { rows: [], images: [] }): Tables =>
    Object.fromEntries(
      Object.entries(OF_CASE).map(([table, where]) => [
        table,
        {
          [Symbol.iterator]: () =>
            db.each<Row>(selectFrom(table, where), {
              id,
              rows: JSON.stringify(without.rows),
              images: JSON.stringify(without.images),
            }),
        },
      ]),
    ),

  among: (table: string, column: string, values: Row[string][]) =>
    db.all<Row>(selectFrom(table, `${column} IN (SELECT value FROM json_each(?))`), JSON.stringify(values)),

  /** @returns the id that a row of a table now has */
  insert(tables: Tables): (table: string, id: number) => number {
    const ids = new Map<string, number>();
    const idOf = (table: string, id: Row[string]): number =>
      found(ids.get(`${table} ${id}`), `row of ${table} in the file`);
    for (const table of TABLE_NAMES) {
      const known = db.all<{ name: string }>('SELECT name FROM pragma_table_info(?)', table).map(({ name }) => name);
      const references = Object.entries(REFERENCES).filter(([column]) => known.includes(column));
      for (const given of tables[table] ?? []) {
        const { id, ...row } = { ...given, ...ON_ARRIVAL[table]?.(given) };
        for (const [column, parent] of references) if (row[column]) row[column] = idOf(parent, row[column]);
        const columns = known.filter((column) => column in row);
        const values = columns.map((column) => (column === BYTES[table] ? `unhex(@${column})` : `@${column}`));
        // An original or a model may be here already.
        const clash =
          { originals: 'ON CONFLICT DO NOTHING', models: 'ON CONFLICT DO UPDATE SET name = name' }[table] ?? '';
        const sql = `INSERT INTO ${table} (${columns.join()}) VALUES (${values.join()}) ${clash}`;
        if (id === undefined) db.run(sql, row);
        else ids.set(`${table} ${id}`, db.get<{ id: number }>(`${sql} RETURNING id`, row)!.id);
      }
    }
    return idOf;
  },
});
