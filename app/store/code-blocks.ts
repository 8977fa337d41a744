import type { CodeBlock } from '../domain/codes.ts';
import type { Condition } from '../domain/condition.ts';
import { floatsFrom } from '../domain/embeddings.ts';
import type { Database } from './database.ts';

const PARTS = ['positions', 'faces', 'crowds', 'steps', 'codes'] as const;

/** Each call takes a gallery's id and a tower's key first. */
export const codeBlockRepository = (db: Database) => ({
  get(galleryId: number, tower: string, block: number): CodeBlock | undefined {
    const row = db.get<Record<(typeof PARTS)[number], Buffer> & { rounding: number }>(
      `SELECT rounding, ${PARTS.join()} FROM code_blocks WHERE gallery_id = ? AND tower = ? AND block = ?`,
      [galleryId, tower, block],
    );
    const whole = (bytes: Buffer): Uint32Array => new Uint32Array(new Uint8Array(bytes).buffer);
    return row && { ...row, positions: whole(row.positions), faces: whole(row.faces), steps: floatsFrom(row.steps) };
  },

  add(galleryId: number, tower: string, block: number, made: CodeBlock): void {
    const parts = PARTS.map((part) => Buffer.from(made[part].buffer, made[part].byteOffset, made[part].byteLength));
    db.run(
      'INSERT OR IGNORE INTO code_blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
      galleryId,
      tower,
      block,
      made.rounding,
      ...parts,
    );
  },

  /** The members at a run of positions, in order. One that the tower has not embedded has no embedding. */
  members: (galleryId: number, tower: string, from: number, to: number) =>
    db
      .all<Condition & { position: number; faceId: number; vector: Buffer | null }>(
        `SELECT position, gallery_faces.face_id AS faceId, vector, covering, sharpness, eye_distance AS eyeDistance, turn
         FROM gallery_faces LEFT JOIN embeddings ON embeddings.face_id = gallery_faces.face_id AND tower = ?
         LEFT JOIN conditions ON conditions.face_id = gallery_faces.face_id
         WHERE gallery_id = ? AND position >= ? AND position < ? ORDER BY position`,
        [tower, galleryId, from, to],
      )
      .map((row) => Object.assign(row, { embedding: row.vector && floatsFrom(row.vector) })),
});
