// What the player needs of a video: its frames' index, the imports that brought it, and its sightings.
import type { InVideo } from '../../domain/cases/records.ts';
import type { FrameIndex } from '../../domain/player/frame-index.ts';
import { stepsBetween, sumsOf, type FrameBox } from '../../domain/player/frames.ts';
import type { Span } from '../../domain/shared/origin.ts';
import { receiptsOf } from '../cases/origins.ts';
import type { Database } from '../shared/database.ts';

/** An import of a video that has ended and is not undone, with the part that it searched. */
export interface VideoImport extends Span {
  galleryId: number;
  detectionId: number;
}

export const videoRepository = (db: Database) => ({
  index(sha256: string, stream: number): FrameIndex | undefined {
    const row = db.get<{ decoded: number; steps: string; keys: string }>(
      'SELECT decoded, steps, key_frames AS keys FROM frame_indexes WHERE sha256 = ? AND stream = ?',
      [sha256, stream],
    );
    return (
      row && { timestamps: sumsOf(JSON.parse(row.steps)), keys: JSON.parse(row.keys), isDecoded: row.decoded === 1 }
    );
  },

  /** Nothing is stored of a video that has been erased meanwhile. */
  keepIndex(sha256: string, stream: number, { timestamps, keys, isDecoded }: FrameIndex): void {
    db.run('INSERT OR REPLACE INTO frame_indexes SELECT sha256, ?, ?, ?, ? FROM originals WHERE sha256 = ?', [
      stream,
      Number(isDecoded),
      JSON.stringify(stepsBetween(timestamps)),
      JSON.stringify(keys),
      sha256,
    ]);
  },

  addToOverview: (sha256: string, stream: number, frame: number, image: Uint8Array) =>
    void db.run('INSERT OR IGNORE INTO overview_frames VALUES (?, ?, ?, ?)', sha256, stream, frame, image),

  /** Evenly thinned to at most so many. */
  overview: (sha256: string, stream: number, most: number) =>
    db.all<{ frame: number; image: Buffer }>(
      `SELECT frame, image FROM overview_frames WHERE rowid IN (SELECT min(id) FROM (
         SELECT rowid AS id, ntile(?) OVER (ORDER BY frame) AS part FROM overview_frames WHERE sha256 = ? AND stream = ?)
       GROUP BY part) ORDER BY frame`,
      [most, sha256, stream],
    ),

  /** In the order of their parts. */
  imports: (caseId: number, sha256: string) =>
    db.all<VideoImport>(
      `SELECT gallery_id AS galleryId, own.id AS detectionId, span_start AS start, span_end AS "end"
       FROM ${receiptsOf('@caseId', '@sha256')} AND receipts.status IS NOT NULL AND role = 'spot' ORDER BY span_start, imports.id`,
      { caseId, sha256 },
    ),

  /** A case's videos, each with a detector's run over it. */
  ofCase: (caseId: number) =>
    db.all<{ sha256: string; file: string; detectionId: number }>(
      `SELECT sha256, file, min(id) AS detectionId FROM case_files JOIN detections USING (sha256)
       WHERE case_id = ? AND id IN (SELECT detection_id FROM stretches) GROUP BY sha256`,
      caseId,
    ),

  bestFrames: (detectionId: number, stream: number) =>
    db.all<Pick<InVideo, 'frame' | 'seconds'>>(
      'SELECT frame, seconds FROM faces JOIN places ON face_id = id WHERE detection_id = ? AND stream = ?',
      [detectionId, stream],
    ),

  /** The faces in a part of a stream that are in a case's galleries, as they come into view. */
  sightings: (caseId: number, sha256: string, stream: number, { start, end }: Span) =>
    db
      .all<{ id: number }>(
        `SELECT faces.id FROM detections CROSS JOIN faces ON detection_id = detections.id CROSS JOIN places ON face_id = faces.id
         WHERE sha256 = @sha256 AND stream = @stream AND last_seen >= @start AND first_seen < @end AND EXISTS (
           SELECT 1 FROM gallery_faces CROSS JOIN galleries ON galleries.id = gallery_id
           WHERE gallery_faces.face_id = faces.id AND case_id = @caseId)
         ORDER BY first_seen, faces.id`,
        { caseId, sha256, stream, start, end },
      )
      .map(({ id }) => id),

  /** Null for a track from before these were stored. */
  path: (faceId: number): FrameBox[] | null =>
    JSON.parse(db.get<{ path: string | null }>('SELECT path FROM places WHERE face_id = ?', faceId)?.path ?? 'null'),

  setPath: (faceId: number, path: FrameBox[]) =>
    void db.run('UPDATE places SET path = ? WHERE face_id = ?', JSON.stringify(path), faceId),
});
