import type { VideoSegment } from '../../domain/imports/coverage.ts';
import type { Database } from '../shared/database.ts';

/** Each call takes a video's detection and the number of one of its streams. */
export const videoSegmentRepository = (db: Database) => ({
  list: (detectionId: number, stream: number): VideoSegment[] =>
    db
      .all<Omit<VideoSegment, 'damaged'> & { damaged: number }>(
        `SELECT span_start AS start, span_end AS "end", first_frame AS firstFrame, last_frame AS lastFrame, damaged, frames, searched
         FROM stretches WHERE detection_id = ? AND stream = ? ORDER BY span_start`,
        [detectionId, stream],
      )
      .map((row) => ({ ...row, damaged: row.damaged === 1 })),

  /** One that goes on from another of its kind lengthens that one. */
  add(detectionId: number, stream: number, segment: VideoSegment): void {
    const row = { ...segment, detectionId, stream, damaged: Number(segment.damaged) };
    const lengthened = db.get(
      `UPDATE stretches SET span_end = @end, first_frame = coalesce(first_frame, @firstFrame), last_frame = coalesce(@lastFrame, last_frame),
         frames = frames + @frames, searched = searched + @searched
       WHERE detection_id = @detectionId AND stream = @stream AND span_end = @start AND damaged = @damaged RETURNING 1`,
      row,
    );
    if (!lengthened)
      db.run(
        'INSERT INTO stretches VALUES (@detectionId, @stream, @start, @end, @firstFrame, @lastFrame, @damaged, @frames, @searched)',
        row,
      );
  },
});
