import type { Condition } from '../domain/condition.ts';
import { floatsFrom } from '../domain/embeddings.ts';
import type { Detection } from '../domain/faces.ts';
import type { Size } from '../domain/geometry.ts';
import type { Face } from '../domain/records.ts';
import type { Database } from './database.ts';

export interface StoredDetection {
  id: number;
  caveat: string | null;
  faces: Face[];
}

interface Original extends Size {
  sha256: string;
  bytes: number;
  caveat: string | null;
  takenAt: string | null;
}

type FaceRow = Omit<Face, 'box' | 'landmarks' | 'image' | 'condition'> &
  Size & { box: string; landmarks: string; condition: string | null };

/** The condition of the face that `face` names, as JSON. */
export function conditionSql(face: string): string {
  return `(SELECT json_object('covering', covering, 'sharpness', sharpness, 'eyeDistance', eye_distance, 'turn', turn)
    FROM conditions WHERE conditions.face_id = ${face})`;
}

const SELECT = `
  SELECT faces.id, detection_id AS detectionId, sha256, box, landmarks, confidence, width, height, taken_at AS takenAt,
    ${conditionSql('faces.id')} AS condition
  FROM faces JOIN detections ON detections.id = detection_id JOIN originals USING (sha256)`;

function toFace({ box, landmarks, condition, width, height, ...rest }: FaceRow): Face {
  return {
    ...rest,
    box: JSON.parse(box),
    landmarks: JSON.parse(landmarks),
    image: { width, height },
    condition: JSON.parse(condition ?? 'null'),
  };
}

export const faceRepository = (db: Database) => ({
  get(id: number): Face | undefined {
    return db.all<FaceRow>(`${SELECT} WHERE faces.id = ?`, id).map(toFace)[0];
  },

  ofDetection: (id: number) => db.all<FaceRow>(`${SELECT} WHERE detection_id = ? ORDER BY faces.id`, id).map(toFace),

  detection(sha256: string, detector: string): StoredDetection | undefined {
    const sql = 'SELECT id, caveat FROM detections JOIN originals USING (sha256) WHERE sha256 = ? AND detector = ?';
    const row = db.get<{ id: number; caveat: string | null }>(sql, sha256, detector);
    return row && { ...row, faces: this.ofDetection(row.id) };
  },

  originalOf: (detectionId: number) =>
    db.get<Original>(
      'SELECT originals.*, taken_at AS takenAt FROM detections JOIN originals USING (sha256) WHERE id = ?',
      detectionId,
    ),

  /** Of every face that anything has found in an original. */
  boxesIn: (sha256: string) => db.all<FaceRow>(`${SELECT} WHERE sha256 = ?`, sha256).map((row) => toFace(row).box),

  /** The names of the detectors that found a search's faces. */
  detectorsOf: (searchId: number) =>
    db
      .all<{ name: string }>(
        `SELECT DISTINCT substr(detector, 1, instr(detector || ' ', ' ') - 1) AS name FROM scores
         JOIN faces ON faces.id = face_id JOIN detections ON detections.id = detection_id WHERE search_id = ?`,
        searchId,
      )
      .map(({ name }) => name),

  addDetection({ sha256, bytes, width, height, caveat, takenAt }: Original, detector: string): number {
    db.run('INSERT OR IGNORE INTO originals VALUES (?, ?, ?, ?, ?, ?)', sha256, bytes, width, height, caveat, takenAt);
    return db.run('INSERT INTO detections (sha256, detector) VALUES (?, ?)', sha256, detector);
  },

  add(detectionId: number, { box, landmarks, confidence, thumbnail }: Detection & { thumbnail: Uint8Array }): number {
    const sql = 'INSERT INTO faces (detection_id, box, landmarks, confidence) VALUES (?, ?, ?, ?)';
    const id = db.run(sql, detectionId, JSON.stringify(box), JSON.stringify(landmarks), confidence);
    db.run('INSERT INTO thumbnails VALUES (?, ?)', id, thumbnail);
    return id;
  },

  thumbnail: (id: number) => db.get<{ jpeg: Buffer }>('SELECT jpeg FROM thumbnails WHERE face_id = ?', id)?.jpeg,

  embedding(id: number, tower: string): Float32Array | undefined {
    const row = db.get<{ vector: Buffer }>('SELECT vector FROM embeddings WHERE face_id = ? AND tower = ?', id, tower);
    return row && floatsFrom(row.vector);
  },

  /** The first embedding of a face settles its condition. */
  addEmbedding(id: number, tower: string, made: { embedding: Float32Array; condition: Condition }): void {
    const { buffer, byteOffset, byteLength } = made.embedding;
    db.run('INSERT OR IGNORE INTO conditions VALUES (@id, @covering, @sharpness, @eyeDistance, @turn)', {
      id,
      ...made.condition,
    });
    db.run('INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)', id, tower, Buffer.from(buffer, byteOffset, byteLength));
  },
});
