// A list's filter as SQL. The statement takes the filter's own fields as parameters, and the search's `id`.
import { LIMITS, type Filter } from '../domain/condition.ts';
import { TAKEN_AT, WITH_IMAGE } from './faces.ts';
import { receiptsOf } from './origins.ts';

const STANDS_OUT = "score > (SELECT rating ->> ('$.' || crowd || '.bar') FROM searches WHERE id = @id)";
const CASE = '(SELECT case_id FROM searches JOIN galleries ON galleries.id = gallery_id WHERE searches.id = @id)';

/** A track passes if any of its time does. The answer is for its first and its last moment. */
function moments(shift = '0'): string[] {
  return ['first_seen', 'last_seen'].map(
    (end) => `datetime(substr(${TAKEN_AT}, 1, 19), (${shift} + round(coalesce(${end} - seconds, 0))) || ' seconds')`,
  );
}

/** Compares names once an import, not once a face. */
function importedWith(column: 'exhibit' | 'camera'): string {
  return `+imports.id IN (SELECT id FROM imports WHERE same_name(${column}, @${column}))`;
}

/** What a face's file and time must be. One of its origins has to meet all of it. */
function ofOrigin(filter: Filter): string | false {
  const [recorded, corrected] = [moments(), moments('clock_offset')];
  const tests = [
    filter.exhibit && importedWith('exhibit'),
    filter.camera && importedWith('camera'),
    filter.recordedFrom && `${recorded[1]} >= @recordedFrom`,
    filter.recordedTo && `substr(${recorded[0]}, 1, length(@recordedTo)) <= @recordedTo`,
    filter.correctedFrom && `${corrected[1]} >= @correctedFrom`,
    filter.correctedTo && `substr(${corrected[0]}, 1, length(@correctedTo)) <= @correctedTo`,
    filter.frameFrom !== undefined && 'last_frame >= @frameFrom',
    filter.frameTo !== undefined && 'first_frame <= @frameTo',
  ].filter(Boolean);
  return (
    tests.length > 0 &&
    `EXISTS (SELECT 1 FROM faces ${WITH_IMAGE} CROSS JOIN ${receiptsOf(CASE, 'detections.sha256')}
       AND faces.id = scores.face_id AND ${tests.join(' AND ')})`
  );
}

/** The search's scores that a filter lets through. */
export function filtered(filter: Filter): string {
  const ofCondition = [
    filter.covering && "covering IN (@covering, iif(@covering = 'clear', '', 'both'))",
    filter.minEyeDistance && 'round(eye_distance) >= @minEyeDistance',
    filter.sharp && `sharpness >= ${LIMITS.sharpness.poor}`,
    filter.frontal && `turn <= ${LIMITS.turn.frontal}`,
  ].filter(Boolean);
  const ofScore = [
    filter.suitable && "crowd != 'unsuitable'",
    filter.standingOut && STANDS_OUT,
    filter.fresh && 'fresh',
    filter.grouped && 'leader IS NULL',
    ofOrigin(filter),
  ].filter(Boolean);
  const join = ofCondition.length > 0 ? 'JOIN conditions USING (face_id)' : '';
  return `scores ${filter.fresh ? 'INDEXED BY fresh_scores' : ''} ${join} WHERE ${['search_id = @id', ...ofCondition, ...ofScore].join(' AND ')}`;
}
