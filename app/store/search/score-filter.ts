// A list's filter as SQL.
import { LIMITS, type Filter } from '../../domain/faces/condition.ts';
import { boundOf } from '../../domain/shared/times.ts';
import { caseRepository } from '../cases/cases.ts';
import { WITH_IMAGE } from '../cases/faces.ts';
import { agreedOffsetSql, receiptsOf } from '../cases/origins.ts';
import { timeSql } from '../cases/times.ts';
import type { Database } from '../shared/database.ts';

const STANDS_OUT = "score > (SELECT rating ->> ('$.' || crowd || '.bar') FROM searches WHERE id = @id)";
export const CASE =
  '(SELECT case_id FROM searches JOIN galleries ON galleries.id = gallery_id WHERE searches.id = @id)';

const TIME = timeSql(CASE);

/** Each end of the time filters. A track passes if any of its time does. */
const BOUNDS = [
  { name: 'recordedFrom', end: 'first', shift: '0' },
  { name: 'recordedTo', end: 'last', shift: '0' },
  { name: 'correctedFrom', end: 'first', shift: agreedOffsetSql(CASE, 'detections.sha256') },
  { name: 'correctedTo', end: 'last', shift: agreedOffsetSql(CASE, 'detections.sha256') },
] as const;

function within({ name, end, shift }: (typeof BOUNDS)[number]): string {
  const [seen, comparison] = end === 'first' ? ['last_seen', '>='] : ['first_seen', '<='];
  return `${TIME.seconds} + ${shift} + round(coalesce(${seen} - seconds, 0))
    ${comparison} iif(${TIME.isInstant}, @${name}Instant, @${name}Clock)`;
}

/** The parameters that `filtered` takes. */
export function parametersOf(db: Database, id: number, filter: Filter): object {
  const bounds = BOUNDS.flatMap(({ name, end }) => {
    if (!filter[name]) return [];
    const zone = caseRepository(db).zoneOf(db.get<{ caseId: number }>(`SELECT ${CASE} AS caseId`, { id })!.caseId);
    const { instant, clock } = boundOf(filter[name], end, zone);
    return [
      [`${name}Instant`, instant],
      [`${name}Clock`, clock],
    ];
  });
  return { ...filter, ...Object.fromEntries(bounds), id };
}

/** Compares names once an import, not once a face. */
function importedWith(column: 'exhibit' | 'camera'): string {
  return `+imports.id IN (SELECT id FROM imports WHERE same_name(${column}, @${column}))`;
}

/** What a face's file and time must be. One of its origins has to meet all of it. */
function ofOrigin(filter: Filter): string | false {
  const tests = [
    filter.exhibit && importedWith('exhibit'),
    filter.camera && importedWith('camera'),
    ...BOUNDS.map((bound) => filter[bound.name] && within(bound)),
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
    filter.covering && "covering IN (@covering, iif(@covering = 'clear', '', 'both')) AND unreadable IS NOT 1",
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
