import type { Condition } from '../../domain/faces/condition.ts';
import { floatsFrom } from '../../domain/faces/embeddings.ts';
import type { CodeBlock } from '../../domain/search/codes.ts';
import { bytesOf, wholeNumbersFrom } from '../shared/blobs.ts';
import type { Database } from '../shared/database.ts';

const PARTS = ['positions', 'faces', 'groups', 'steps', 'codes'] as const;

/** Each call takes a gallery's id and a tower's key first. */
export const codeBlockRepository = (db: Database) => ({
  get(galleryId: number, tower: string, number: number): { block: CodeBlock; through: number } | undefined {
    const row = db.get<Record<(typeof PARTS)[number], Buffer> & Record<'rounding' | 'through', number>>(
      `SELECT rounding, positions, faces, crowds AS "groups", steps, codes, through
       FROM code_blocks WHERE gallery_id = ? AND tower = ? AND block = ?`,
      [galleryId, tower, number],
    );
    if (!row) return undefined;
    const { through, positions, faces, steps, codes, ...rest } = row;

    const signed = new Int8Array(codes.buffer, codes.byteOffset, codes.length);
    return {
      through,
      block: {
        ...rest,
        positions: wholeNumbersFrom(positions),
        faces: wholeNumbersFrom(faces),
        steps: floatsFrom(steps),
        codes: signed,
      },
    };
  },

  /** Whether a block in memory is the stored one. A block leaves the database when one of its members does. */
  holds: (galleryId: number, tower: string, number: number, { faces, steps }: CodeBlock) =>
    db.get('SELECT 1 FROM code_blocks WHERE gallery_id = ? AND tower = ? AND block = ? AND faces = ? AND steps = ?', [
      galleryId,
      tower,
      number,
      bytesOf(faces),
      bytesOf(steps),
    ]) !== undefined,

  /** Which face is at each of a run of positions. */
  facesBetween: (galleryId: number, from: number, to: number): Map<number, number> =>
    new Map(
      JSON.parse(
        db.get<{ pairs: string }>(
          'SELECT json_group_array(json_array(position, face_id)) AS pairs FROM gallery_faces WHERE gallery_id = ? AND position >= ? AND position < ?',
          [galleryId, from, to],
        )!.pairs,
      ),
    ),

  /** @param through the position before which it holds every member of its run */
  put(galleryId: number, tower: string, number: number, block: CodeBlock, through: number): void {
    const parts = PARTS.map((part) => bytesOf(block[part]));
    const values = [galleryId, tower, number, block.rounding, ...parts, through];
    db.run('INSERT OR REPLACE INTO code_blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', values);
  },

  /** The members at a run of positions, in order. One that the tower has not embedded has no embedding. */
  members: (galleryId: number, tower: string, from: number, to: number) =>
    db
      .all<Condition & { position: number; faceId: number; vector: Buffer | null }>(
        `SELECT position, gallery_faces.face_id AS faceId, vector, covering, sharpness, eye_distance AS eyeDistance, turn, unreadable
         FROM gallery_faces LEFT JOIN embeddings ON embeddings.face_id = gallery_faces.face_id AND tower = ?
         LEFT JOIN conditions ON conditions.face_id = gallery_faces.face_id
         WHERE gallery_id = ? AND position >= ? AND position < ? ORDER BY position`,
        [tower, galleryId, from, to],
      )
      .map((row) => Object.assign(row, { embedding: row.vector && floatsFrom(row.vector) })),
});
