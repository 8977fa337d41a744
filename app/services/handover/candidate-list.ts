import { found } from '../../domain/errors.ts';
import { timesOf } from '../../domain/origin.ts';
import { standingText } from '../../domain/review.ts';
import { leftOutText } from '../../domain/evidence-wording.ts';
import { conditionText, LEAD_NOTICE, outcomeText } from '../../domain/wording.ts';
import { writeSheet } from '../../store/sheet-writing.ts';
import { lookAt } from '../review/blindness.ts';
import { describeSearch, pageOf } from '../searches/candidates.ts';
import { listMore } from '../searches/scoring.ts';
import type { Context } from '../workbench.ts';

// prettier-ignore
const HEADER = ['Rank', 'Score', 'False match rate', 'Chance hits', 'Stands out', 'Unsuitable', 'Review', 'Condition', 'Taken at',
  'File', 'SHA-256', 'Left', 'Top', 'Width', 'Height', 'Corrected time', 'Exhibit', 'Camera', 'Subject', 'Page', 'Stream', 'Frame', 'Seconds'];

/** The most that a worksheet holds, with room for the lines above the header. */
export const MOST_ROWS = 1_000_000;

/** A search's ranked faces as CSV or XLSX. */
export async function exportList(context: Context, searchId: number, path: string, top = MOST_ROWS): Promise<void> {
  lookAt(context, searchId);
  await listMore(context, searchId, { rows: Math.min(top, MOST_ROWS) });
  const rows = context.write((store, _, log) => {
    log('export-list', { search: searchId });
    const search = describeSearch(store, found(store.searches.get(searchId), 'search'));
    const { headline, detail } = outcomeText(search);
    const candidates = pageOf(store, searchId, { offset: 0, limit: Math.min(top, MOST_ROWS) }).map(
      ({ face, ...each }) => [
        each.rank,
        each.score,
        each.falseMatchRate ?? 'not known',
        each.chanceHits ?? 'not known',
        ...[each.standsOut, each.unsuitable].map((flag) => (flag ? 'yes' : 'no')),
        standingText(each.standing),
        conditionText(face.condition),
        face.takenAt,
        face.file,
        face.sha256,
        ...face.box,
        timesOf(face).correctedAt,
        ...[face.origins[0]?.exhibit, face.origins[0]?.camera, face.subject].map((text) => text || null),
        ...[face.page, face.track?.stream, face.track?.frame, face.track?.seconds].map((number) => number ?? null),
      ],
    );
    const about = [
      ['Case', store.cases.get(store.cases.holding({ searchId })[0]!)!.name],
      ['Searched with', search.subject ?? search.probe.file],
      ['Model', search.model],
    ];
    return [
      [LEAD_NOTICE],
      [`${headline}. ${detail} ${leftOutText(store.imports.countLeftOut(search.galleryId, search.importId))}`.trim()],
      ...about,
      [],
      HEADER,
      ...candidates,
    ];
  });
  await writeSheet(path, rows);
}
