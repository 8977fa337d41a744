import type { Face, InVideo, TrackFrame } from '../../domain/cases/records.ts';
import type { Condition } from '../../domain/faces/condition.ts';
import { floatsFrom } from '../../domain/faces/embeddings.ts';
import type { Detection } from '../../domain/faces/faces.ts';
import type { Box, Size } from '../../domain/faces/geometry.ts';
import { bytesOf } from '../shared/blobs.ts';
import type { Database } from '../shared/database.ts';

export interface StoredDetection {
  id: number;
  caveat: string | null;
  faces: Face[];
}

export interface Original extends Size {
  sha256: string;
  bytes: number;
  caveat: string | null;
  takenAt: string | null;
}

/** The page or frame that a face is on. */
export interface Place extends Size, Pick<Face, 'picture' | 'takenAt'>, Partial<InVideo> {
  boxes: Box[];
  page?: number | null;
}

type FaceRow = Omit<Face, 'box' | 'landmarks' | 'image' | 'condition' | 'track' | 'ghost' | 'repairs'> &
  Size &
  Record<'box' | 'landmarks', string> &
  Record<'condition' | 'track' | 'repairs', string | null> & { ghost: number };

/** The condition of the face that `face` names, as JSON. */
export function conditionSql(face: string): string {
  return `(SELECT json_object('covering', covering, 'sharpness', sharpness, 'eyeDistance', eye_distance, 'turn', turn,
      'unreadable', json(iif(unreadable, 'true', 'false')), 'upsideDown', upside_down)
    FROM conditions WHERE conditions.face_id = ${face})`;
}

/** Joins `faces` to its original, and to its page or frame. */
export const WITH_IMAGE = `JOIN detections ON detections.id = faces.detection_id LEFT JOIN originals ON originals.sha256 = detections.sha256
  LEFT JOIN places ON places.face_id = faces.id`;
const PICTURE = 'coalesce(places.picture, detections.sha256)';
const TAKEN_AT = 'coalesce(places.taken_at, originals.taken_at)';

const SELECT = `
  SELECT faces.id, detection_id AS detectionId, detections.sha256, box, landmarks, confidence, ghost, repairs, page,
    ${PICTURE} AS picture, ${TAKEN_AT} AS takenAt, ${conditionSql('faces.id')} AS condition,
    coalesce(places.width, originals.width) AS width, coalesce(places.height, originals.height) AS height,
    iif(stream IS NULL, NULL, json_object('stream', stream, 'frame', frame, 'seconds', seconds, 'firstSeen', first_seen,
      'lastSeen', last_seen, 'sightings', sightings, 'length', length, 'firstFrame', first_frame, 'lastFrame', last_frame)) AS track
  FROM faces ${WITH_IMAGE}`;

function toFace({ box, landmarks, condition, track, ghost, repairs, width, height, ...rest }: FaceRow): Face {
  return {
    ...rest,
    box: JSON.parse(box),
    landmarks: JSON.parse(landmarks),
    image: { width, height },
    condition: JSON.parse(condition ?? 'null'),
    track: JSON.parse(track ?? 'null'),
    ghost: ghost === 1,
    ...(repairs && { repairs: JSON.parse(repairs) }),
  };
}

const NOWHERE = {
  page: null,
  stream: null,
  frame: null,
  seconds: null,
  firstSeen: null,
  lastSeen: null,
  sightings: null,
  length: null,
  firstFrame: null,
  lastFrame: null,
};

export const faceRepository = (db: Database) => ({
  get(id: number): Face | undefined {
    return db.all<FaceRow>(`${SELECT} WHERE faces.id = ?`, id).map(toFace)[0];
  },

  ofDetection: (id: number) => db.all<FaceRow>(`${SELECT} WHERE detection_id = ? ORDER BY faces.id`, id).map(toFace),

  detectionId: (sha256: string, detector: string) =>
    db.get<{ id: number }>('SELECT id FROM detections WHERE sha256 = ? AND detector = ?', sha256, detector)?.id,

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

  isVideo: (sha256: string) =>
    db.get('SELECT 1 FROM stretches JOIN detections ON detections.id = detection_id WHERE sha256 = ?', sha256) !==
    undefined,

  /** In seconds, if the video states it and has a face. */
  lengthOf: (sha256: string) =>
    db.get<{ length: number | null }>(
      `SELECT max(length) AS length FROM faces ${WITH_IMAGE} WHERE detections.sha256 = ?`,
      sha256,
    )!.length,

  /** Of every face that anything has found in the same picture as this one. */
  boxesAround({ id, sha256, picture }: Face): Box[] {
    const sql = `SELECT box FROM faces ${WITH_IMAGE} WHERE detections.sha256 = @sha256 AND ${PICTURE} IN (@picture, @sha256)
      UNION SELECT value FROM places, json_each(boxes) WHERE face_id = @id`;
    return db.all<{ box: string }>(sql, { id, sha256, picture }).map(({ box }) => JSON.parse(box));
  },

  /** For a new face in the same picture as this one, if that is a page or a frame. */
  placeBeside(face: Face): Place | undefined {
    const { picture, sha256, image, takenAt, page, track } = face;
    const alone = track && {
      ...track,
      firstSeen: track.seconds,
      lastSeen: track.seconds,
      firstFrame: track.frame,
      lastFrame: track.frame,
      sightings: 1,
    };
    return picture === sha256
      ? undefined
      : { ...image, ...alone, picture, takenAt, page, boxes: this.boxesAround(face) };
  },

  /** The names of the detectors that found a search's faces. */
  detectorsOf: (searchId: number) =>
    db
      .all<{ name: string }>(
        `SELECT DISTINCT substr(detector, 1, instr(detector || ' ', ' ') - 1) AS name FROM scores
         JOIN faces ON faces.id = face_id JOIN detections ON detections.id = detection_id WHERE search_id = ?`,
        searchId,
      )
      .map(({ name }) => name),

  addDetection(original: Original, detector: string): number {
    const sql = 'INSERT INTO originals VALUES (@sha256, @bytes, @width, @height, @caveat, @takenAt)';
    db.run(`${sql} ON CONFLICT DO UPDATE SET caveat = excluded.caveat`, original);
    return db.run('INSERT INTO detections (sha256, detector) VALUES (?, ?)', original.sha256, detector);
  },

  add(detectionId: number, face: Detection & { thumbnail: Uint8Array; ghost?: boolean }, place?: Place): number {
    const { box, landmarks, confidence, thumbnail, repairs, ghost = false } = face;
    const id = db.run(
      'INSERT INTO faces (detection_id, box, landmarks, confidence, ghost, repairs) VALUES (?, ?, ?, ?, ?, ?)',
      [
        detectionId,
        JSON.stringify(box),
        JSON.stringify(landmarks),
        confidence,
        Number(ghost),
        repairs ? JSON.stringify(repairs) : null,
      ],
    );
    db.run('INSERT INTO thumbnails VALUES (?, ?)', id, thumbnail);
    if (!place) return id;
    db.run(
      `INSERT INTO places VALUES (@id, @picture, @width, @height, @boxes, @takenAt, @page, @stream, @frame, @seconds,
         @firstSeen, @lastSeen, @sightings, @length, @firstFrame, @lastFrame, NULL)`,
      { ...NOWHERE, ...place, id, boxes: JSON.stringify(place.boxes) },
    );
    return id;
  },

  addTrackFrames(id: number, frames: (Omit<TrackFrame, 'position'> & { image: Uint8Array })[]): void {
    for (const [position, { combined, seconds, image }] of frames.entries())
      db.run('INSERT INTO track_frames VALUES (?, ?, ?, ?, ?)', id, position, Number(combined), seconds, image);
  },

  /** For a face that stands for another's track, and shows the same scene around it. */
  copyScenes(from: number, to: number): void {
    db.run(
      `INSERT INTO track_frames SELECT ?, row_number() OVER (ORDER BY position) - 1, 0, seconds, image FROM track_frames
       WHERE face_id = ? AND NOT combined`,
      [to, from],
    );
  },

  trackFrames: (id: number) =>
    db
      .all<Omit<TrackFrame, 'combined'> & { combined: number; image: Buffer }>(
        'SELECT position, combined, seconds, image FROM track_frames WHERE face_id = ? ORDER BY position',
        id,
      )
      .map((row) => ({ ...row, combined: row.combined === 1 })),

  thumbnail: (id: number) => db.get<{ jpeg: Buffer }>('SELECT jpeg FROM thumbnails WHERE face_id = ?', id)?.jpeg,

  embedding(id: number, tower: string): Float32Array | undefined {
    const row = db.get<{ vector: Buffer }>('SELECT vector FROM embeddings WHERE face_id = ? AND tower = ?', id, tower);
    return row && floatsFrom(row.vector);
  },

  /** The first embedding of a face settles its condition, but for how well the model can read it. */
  addEmbedding(id: number, tower: string, made: { embedding: Float32Array; condition: Condition }): void {
    const { unreadable, upsideDown = null } = made.condition;
    db.run(
      `INSERT INTO conditions VALUES (@id, @covering, @sharpness, @eyeDistance, @turn, @unreadable, @upsideDown)
       ON CONFLICT DO UPDATE SET unreadable = coalesce(excluded.unreadable, unreadable), upside_down = coalesce(excluded.upside_down, upside_down)`,
      { ...made.condition, id, upsideDown, unreadable: unreadable === undefined ? null : Number(unreadable) },
    );
    db.run('INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)', id, tower, bytesOf(made.embedding));
  },
});
