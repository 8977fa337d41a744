// A roster's embeddings lie in blocks too, so that a search reads a few long rows instead of one for each photo.
import type { Condition } from '../../domain/faces/condition.ts';
import { bytesOf, wholeNumbersFrom } from '../shared/blobs.ts';
import { Database } from '../shared/database.ts';

/** The migration's triggers have this number too. */
const BLOCK = 4096;

export interface RosterBlock {
  photos: Uint32Array;
  entries: Uint32Array;
  /** Places in `QUALITY_GROUPS`. */
  groups: Uint8Array;
  /** One embedding after another. */
  vectors: Float32Array;
}

const PARTS = ['photos', 'entries', 'groups', 'vectors'] as const;

/** Each call takes a roster's id and a tower's key first. */
export const rosterBlockRepository = (db: Database) => ({
  /** The numbers of the blocks that may have photos and are not stored. */
  missing: (rosterId: number, tower: string) =>
    db
      .all<{ block: number }>(
        `WITH RECURSIVE used (block) AS (
           SELECT min(id) / ${BLOCK} FROM roster_photos
           UNION ALL SELECT (SELECT min(id) FROM roster_photos WHERE id >= (block + 1) * ${BLOCK}) / ${BLOCK} FROM used WHERE block IS NOT NULL)
         SELECT block FROM used WHERE block IS NOT NULL
         AND NOT EXISTS (SELECT 1 FROM roster_blocks WHERE (block, roster_id, tower) = (used.block, ?, ?))`,
        [rosterId, tower],
      )
      .map(({ block }) => block),

  /** A block's photos. One that the tower has not embedded has no embedding. */
  members: (rosterId: number, tower: string, block: number) =>
    db.all<Condition & Record<'id' | 'entryId' | 'faceId', number> & { vector: Buffer | null }>(
      `SELECT roster_photos.id, entry_id AS entryId, roster_photos.face_id AS faceId, vector, covering, sharpness, eye_distance AS eyeDistance, turn, unreadable
       FROM roster_photos CROSS JOIN roster_entries ON roster_entries.id = entry_id
       LEFT JOIN embeddings ON embeddings.face_id = roster_photos.face_id AND tower = @tower
       LEFT JOIN conditions ON conditions.face_id = roster_photos.face_id
       WHERE roster_photos.id >= @from AND roster_photos.id < @from + ${BLOCK} AND roster_id = @rosterId`,
      { rosterId, tower, from: block * BLOCK },
    ),

  put: (rosterId: number, tower: string, number: number, block: RosterBlock) =>
    void db.run('INSERT OR REPLACE INTO roster_blocks VALUES (?, ?, ?, ?, ?, ?, ?)', [
      rosterId,
      number,
      tower,
      ...PARTS.map((part) => bytesOf(block[part])),
    ]),

  all: (rosterId: number, tower: string): RosterBlock[] =>
    db
      .all<Record<(typeof PARTS)[number], Buffer>>(
        'SELECT photos, entries, crowds AS "groups", vectors FROM roster_blocks WHERE roster_id = ? AND tower = ? ORDER BY block',
        rosterId,
        tower,
      )
      .map(({ photos, entries, groups, vectors }) => ({
        groups,
        photos: wholeNumbersFrom(photos),
        entries: wholeNumbersFrom(entries),
        // Each BLOB comes in memory of its own, so it is aligned, and a search need not copy it.
        vectors: new Float32Array(vectors.buffer, vectors.byteOffset, vectors.length / 4),
      })),
});
