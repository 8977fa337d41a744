import type { WantedEntry } from '../../domain/rosters/changes.ts';
import { entryLabel, type Narrowing, type RosterEntry, type RosterPhoto } from '../../domain/rosters/standing.ts';
import { nameKey } from '../../domain/shared/names.ts';
import type { Page } from '../../domain/shared/records.ts';
import { Database } from '../shared/database.ts';

const SELECT = `
  SELECT id, key, name, reference, fields, (
    SELECT json_group_array(json_object('faceId', face_id, 'sha256', sha256, 'file', file, 'signature', signature))
    FROM roster_photos WHERE entry_id = roster_entries.id) AS photos
  FROM roster_entries`;

/** One field in one spelling. `nameKey` leaves no tab and no line break, so no field's line is part of another's. */
function fieldKey(heading: string, value: string): string {
  return `\n${nameKey(heading)}\t${nameKey(value)}\n`;
}

/** Each word may stand anywhere in the name or the reference. */
const HAS_WORDS = 'NOT EXISTS (SELECT 1 FROM json_each(@words) WHERE NOT instr(label_key, value))';

function wordsOf(text: string): string {
  return JSON.stringify(nameKey(text).split(/[ ,]/));
}

/** Most calls take a roster's id first. */
export const rosterEntryRepository = (db: Database) => {
  const select = (rest: string, ...parameters: unknown[]): RosterEntry[] =>
    db
      .all<Omit<RosterEntry, 'fields' | 'photos'> & Record<'fields' | 'photos', string>>(
        `${SELECT} ${rest}`,
        ...parameters,
      )
      .map((row) => ({ ...row, fields: JSON.parse(row.fields), photos: JSON.parse(row.photos) }));

  return {
    list: (rosterId: number) => select('WHERE roster_id = ?', rosterId),
    get: (rosterId: number, id: number) => select('WHERE roster_id = ? AND id = ?', rosterId, id)[0],
    withKey: (rosterId: number, key: string) => select('WHERE roster_id = ? AND key = ?', rosterId, key)[0],

    /** In the order of their names. */
    find: (rosterId: number, text: string, page: Page) =>
      select(
        `WHERE id IN (SELECT id FROM roster_entries WHERE roster_id = @rosterId AND ${HAS_WORDS} ORDER BY label_key LIMIT @limit OFFSET @offset) ORDER BY label_key`,
        { rosterId, words: wordsOf(text), ...page },
      ),

    count: (rosterId: number, text: string) =>
      db.get<{ entries: number }>(
        `SELECT count(*) AS entries FROM roster_entries WHERE roster_id = @rosterId AND ${HAS_WORDS}`,
        { rosterId, words: wordsOf(text) },
      )!.entries,

    /** The ids of those that a narrowing lets through. */
    narrowed(rosterId: number, narrowing: Narrowing): number[] {
      const wanted = Object.entries(narrowing).map(([heading, values]) =>
        values.map((value) => fieldKey(heading, value)),
      );
      const tests = wanted.map((keys) => ` AND (${keys.map(() => 'instr(field_keys, ?)').join(' OR ')})`);
      const sql = `SELECT json_group_array(id) AS ids FROM roster_entries NOT INDEXED WHERE roster_id = ?${tests.join('')}`;
      return JSON.parse(db.get<{ ids: string }>(sql, rosterId, ...wanted.flat())!.ids);
    },

    /** The commonest values under a heading. */
    valuesOf: (rosterId: number, heading: string, limit: number) =>
      db
        .all<{ value: string }>(
          `SELECT field.value FROM roster_entries, json_each(fields) AS field WHERE roster_id = ? AND field.key = ?
           GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?`,
          [rosterId, heading, limit],
        )
        .map(({ value }) => value),

    photoIds: (entryId: number) =>
      db.all<{ id: number; faceId: number }>(
        'SELECT id, face_id AS faceId FROM roster_photos WHERE entry_id = ? ORDER BY id',
        entryId,
      ),

    holds: (rosterId: number, sha256: string) =>
      db.get(
        'SELECT 1 FROM roster_photos CROSS JOIN roster_entries ON roster_entries.id = entry_id WHERE sha256 = ? AND roster_id = ?',
        sha256,
        rosterId,
      ) !== undefined,

    /** A photo that stays keeps its id, and so its copies in cases. */
    put(rosterId: number, { id: known, photos, ...entry }: WantedEntry): void {
      const { id } = db.get<{ id: number }>(
        `INSERT INTO roster_entries VALUES (@known, @rosterId, @key, @name, @reference, @fields, @labelKey, @fieldKeys)
         ON CONFLICT (id) DO UPDATE SET (key, name, reference, fields, label_key, field_keys) = (@key, @name, @reference, @fields, @labelKey, @fieldKeys)
         RETURNING id`,
        {
          ...entry,
          rosterId,
          known: known ?? null,
          fields: JSON.stringify(entry.fields),
          labelKey: nameKey(entryLabel(entry)),
          fieldKeys: Object.entries(entry.fields)
            .map((field) => fieldKey(...field))
            .join(''),
        },
      )!;
      const had = known ? this.photoIds(id) : [];
      for (const each of had)
        if (!photos.some(({ faceId }) => faceId === each.faceId))
          db.run('DELETE FROM roster_photos WHERE id = ?', each.id);
      for (const photo of photos.filter(({ faceId }) => !had.some((each) => each.faceId === faceId)))
        db.run('INSERT INTO roster_photos VALUES (NULL, @id, @faceId, @sha256, @file, @signature)', { ...photo, id });
    },

    /** For a photo whose file has moved, or was saved again with the same bytes. */
    relocate: (entryId: number, photo: RosterPhoto) =>
      void db.run(
        'UPDATE roster_photos SET file = @file, signature = @signature WHERE entry_id = @entryId AND face_id = @faceId',
        { ...photo, entryId },
      ),

    remove: (id: number) => void db.run('DELETE FROM roster_entries WHERE id = ?', id),
  };
};
