import { markingText } from '../../domain/cases/wording.ts';
import { repairsText } from '../../domain/faces/repairs.ts';
import { conditionText } from '../../domain/faces/wording.ts';
import { leftOutText } from '../../domain/imports/wording.ts';
import type { Licence } from '../../domain/models/models.ts';
import { modelTermsText } from '../../domain/models/wording.ts';
import { standingText } from '../../domain/review/judgements.ts';
import { outcomeText, scopeText } from '../../domain/search/outcome-wording.ts';
import type { Candidate, Search } from '../../domain/search/searches.ts';
import { found } from '../../domain/shared/errors.ts';
import { timesOf } from '../../domain/shared/times.ts';
import { LEAD_NOTICE, sentences } from '../../domain/shared/wording.ts';
import { rateCells } from '../../domain/statistics/wording.ts';
import { claimSheet, type Cell } from '../../formats/sheets/write.ts';
import type { Store } from '../../store/workspace.ts';
import { requireVisibleList, revealedByFile } from '../accounts/blind-review.ts';
import type { StoreContext } from '../context.ts';
import { defineJob } from '../jobs/define.ts';
import { describeSearch, pageOf } from '../search/candidates.ts';
import { listDownTo } from '../search/scoring.ts';
import { ID } from '../shared/fields.ts';
import { outputPath } from '../shared/file-fields.ts';
import { licenceOf } from './licence.ts';

// prettier-ignore
const HEADER = ['Rank', 'Score', 'False match rate', 'Chance hits', 'Stands out', 'Unsuitable', 'Review', 'Condition', 'Taken at',
  'File', 'SHA-256', 'Left', 'Top', 'Width', 'Height', 'Corrected time', 'Exhibit', 'Camera', 'Subject', 'Page', 'Stream', 'Frame', 'Seconds', 'Landmarks', 'Corrections'];

/** The most that a worksheet holds, with room for the lines above the header. */
export const MOST_ROWS = 1_000_000;

function rowOf({ face, ...each }: Candidate, { rarestRate }: Search): Cell[] {
  const { recordedAt, correctedAt } = timesOf(face);
  const all = (part: 'exhibit' | 'camera'): string =>
    [...new Set(face.origins.flatMap((origin) => origin[part] || []))].join('; ');
  return [
    each.rank,
    each.score,
    ...rateCells(each, rarestRate),
    ...[each.standsOut, each.unsuitable].map((flag) => (flag ? 'yes' : 'no')),
    standingText(each.standing),
    conditionText(face.condition),
    recordedAt,
    face.file,
    face.sha256,
    ...face.box,
    correctedAt,
    ...[all('exhibit'), all('camera'), face.subject].map((text) => text || null),
    ...[face.page, face.track?.stream, face.track?.frame, face.track?.seconds].map((number) => number ?? null),
    markingText(face) || null,
    repairsText(face) || null,
  ];
}

interface Listing {
  searchId: number;
  path: string;
  limit: number;
  licence: Licence | null;
}

function claimList(path: string) {
  return claimSheet(path, 'a list that Likeness wrote', [LEAD_NOTICE]);
}

export async function writeList(context: StoreContext, { searchId, path, limit, licence }: Listing): Promise<void> {
  const placing = revealedByFile(context, [searchId]);
  const sheet = await claimList(path);
  const stored = (store: Store) => found(store.searches.get(searchId), 'search');
  context.write((_, __, log) => log('export-list', { search: searchId }));
  const rows = context.read((store) => {
    const search = describeSearch(store, stored(store));
    const { headline, detail } = outcomeText(search);
    return [
      [
        sentences(
          `${headline}.`,
          detail,
          leftOutText(store.imports.countLeftOut(search.galleryId, search.importId)),
          scopeText(search),
        ),
      ],
      ['Case', store.cases.get(stored(store).caseId)!.name],
      ['Searched with', ...(search.subject ? [search.subject] : []), ...search.probes.map(({ file }) => file)],
      ['Model', search.model, modelTermsText(licence)],
      [],
      HEADER,
      ...pageOf(store, searchId, { offset: 0, limit }).map((candidate) => rowOf(candidate, search)),
    ];
  });
  await sheet.write(rows, placing);
}

/** A search's ranked faces as CSV or XLSX. */
export const exportList = defineJob(
  { kind: 'list' },
  'look',
  { searchId: ID, file: outputPath(async (path) => (await claimList(path)).output), top: ID.optional() },
  async (context, { searchId, file: path, top = MOST_ROWS }, job) => {
    requireVisibleList(context, searchId);
    await claimList(path);
    const licence = await licenceOf(
      context,
      context.read((store) => store.searches.get(searchId)!),
    );
    const limit = Math.min(top, MOST_ROWS);
    await listDownTo(context, searchId, { rows: limit });
    job.signal.throwIfAborted();
    await context.withStaging(() => context.offThread(import.meta.url, writeList, { searchId, path, limit, licence }));
  },
);
