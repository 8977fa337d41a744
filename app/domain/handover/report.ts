// What a case's report says.
import type { Case, CaseFace } from '../cases/records.ts';
import {
  authorisationText,
  handlingText,
  provenanceText,
  statedTimeText,
  timeSourceText,
  whenceText,
} from '../cases/wording.ts';
import { conditionText } from '../faces/wording.ts';
import type { LeftOut } from '../imports/imports.ts';
import { leftOutText } from '../imports/wording.ts';
import { citationText } from '../models/citation.ts';
import type { Licence } from '../models/models.ts';
import { modelTermsText } from '../models/wording.ts';
import {
  changeText,
  findingsText,
  judgementText,
  standingText,
  type Correction,
  type Judgement,
  type LoggedAdjustment,
} from '../review/judgements.ts';
import { fieldsText } from '../rosters/standing.ts';
import { outcomeText, rowText, scopeText, soughtText, unscoredText } from '../search/outcome-wording.ts';
import { isOfRoster, type Candidate, type Search } from '../search/searches.ts';
import type { Block } from '../shared/documents.ts';
import { baseName, fullName } from '../shared/origin.ts';
import type { Stamp } from '../shared/records.ts';
import { stampText } from '../shared/times.ts';
import { count, joined, sentences } from '../shared/wording.ts';
import { STANDS_OUT_BELOW, type Calibration } from '../statistics/error-rates.ts';
import { chanceHitsText, rangeText, scoreText } from '../statistics/wording.ts';

export interface SearchRecord {
  search: Search;
  model: { towers: Calibration['towers']; calibration: Calibration | null; licence: Licence | null };
  gallery: string;
  detectors: string[];
  leftOut: LeftOut;
  /** How many faces of its gallery it has not searched. */
  unscored: number;
  rowsStandingOut: number;
  candidates: Candidate[];
  /** Of each lead, by its face, the others that share its row. */
  frames: Map<number, Candidate[]>;
  judgements: Judgement[];
  adjustments: LoggedAdjustment[];
  corrections: Correction[];
}

export type Exhibits = Map<number, Record<'portrait' | 'whole', Uint8Array>>;

const SIDES = { id: 'ID photo', spot: 'spot' };

function when({ createdAt }: Pick<Stamp, 'createdAt'>): string {
  return stampText(createdAt);
}

function nameOf({ file }: CaseFace): string {
  return baseName(file);
}

function lines(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join('\n');
}

function sourceOf(face: CaseFace): string {
  const paths = face.origins.map((origin) => joined([fullName(origin), provenanceText(origin)]));
  return lines(
    ...(paths.length > 0 ? paths : [face.file]),
    `SHA-256 ${face.sha256}`,
    joined([whenceText(face), statedTimeText(face)]),
    timeSourceText(face),
    handlingText(face),
  );
}

function correctionText(correction: Correction): string {
  const { createdBy, role, rankBefore, takesBack } = correction;
  const act = takesBack
    ? `took back the correction of the ${SIDES[role]}’s landmarks`
    : `corrected the ${SIDES[role]}’s landmarks`;
  return `${createdBy} ${rankBefore === null ? 'marked this face by hand' : act}. ${changeText(correction)}`;
}

/**
 * Pictured in full: whoever somebody takes for a potential candidate, unless peer review has ruled them out, and whoever
 * stands out and nobody ruled out.
 */
export function isLead({ face, standsOut, standing }: Candidate, judgements: Judgement[]): boolean {
  if (standing?.peerReviewed && standing.outcome === 'none') return false;
  const outcomes = judgements.flatMap(({ faceId, superseded, outcome }) =>
    faceId === face.id && !superseded ? outcome : [],
  );
  return outcomes.includes('potential') || (standsOut && !outcomes.includes('none'));
}

export function caseBlocks(
  facts: Stamp & {
    details: Case;
    zone: string;
    records: SearchRecord[];
    head: string;
    version: string;
    showAllFaces: boolean;
  },
): Block[] {
  const { details, records } = facts;
  const leads = ({ candidates }: SearchRecord): string =>
    candidates
      .filter(({ standing }) => standing?.outcome === 'potential')
      .map(({ rank, standing }) => `Rank ${rank}: ${standingText(standing)}`)
      .join('\n') || 'None';
  return [
    {
      facts: [
        ['Reference', details.reference || 'Not given'],
        ['Purpose or legal basis', details.purpose || 'Not given'],
        ['Authorised', authorisationText(details) || 'Not recorded'],
        ['Kept until', `${details.retainUntil ?? 'Not given'}${details.legalHold ? ' (under a legal hold)' : ''}`],
        [
          'Time zone',
          `Files’ times are given in ${facts.zone}. One that names no zone is as the camera’s clock showed it.`,
        ],
        ['Report made', `${when(facts)} by ${facts.createdBy}, with Likeness ${facts.version}`],
        ['Audit log head', facts.head],
      ],
    },
    { heading: 'How to read this report', level: 1 },
    {
      text: `A search ranks faces by a score, and somebody ranks first in every list. The false match rate says how often a different person scores at least as high. A face stands out if fewer than ${STANDS_OUT_BELOW} such chance hits are expected among the faces searched. The rates are estimates. A search in which nobody stands out excludes nobody. A judgement is peer reviewed once another person, who saw neither it nor the score, has reached it too.`,
    },
    {
      text: facts.showAllFaces
        ? 'No face has been pixelated.'
        : 'Detected faces that are not candidates are pixelated.',
    },
    {
      text: 'Where a face is said to be corrected, its close-up shows what the model saw, and the whole picture is as it was recorded.',
    },
    { heading: `The case’s ${count(records.length, 'search', 'searches')}`, level: 1 },
    {
      widths: [1, 4, 4, 5, 5],
      rows: [
        ['No.', 'Made', 'Searched with', 'Result', 'Leads'],
        ...records.map((record) => {
          const { search } = record;
          return [
            String(search.id),
            `${when(search)} by ${search.createdBy}`,
            soughtText(search),
            lines(outcomeText(search).headline, unscoredText(record.unscored)),
            leads(record),
          ];
        }),
      ],
    },
  ];
}

function workOn({ judgements, adjustments, corrections }: SearchRecord, faceId: number): [string, string][] {
  const own = <T extends { faceId: number }>(items: T[]): T[] => items.filter((item) => item.faceId === faceId);
  const acts = [
    ...own(corrections).map((each) => ({ ...each, text: correctionText(each) })),
    ...own(adjustments).map(({ settings: { brightness, contrast, rotation, mirrored }, ...each }) => ({
      ...each,
      text: `${each.createdBy} viewed the ${SIDES[each.role]} at brightness ${brightness}, contrast ${contrast}, rotated ${rotation}°${mirrored ? ', mirrored' : ''}.`,
    })),
    ...own(judgements).map((each) => ({
      ...each,
      text: lines(
        `${judgementText(each)}.${each.independent ? '' : ' Not independent: they could know the score, or the other judgements.'}`,
        findingsText(each),
        each.notes,
      ),
    })),
  ];
  return acts.toSorted((p, q) => p.createdAt.localeCompare(q.createdAt)).map((act) => [when(act), act.text]);
}

function candidateBlocks(record: SearchRecord, candidate: Candidate, exhibits: Exhibits): Block[] {
  const { face, rank, standing } = candidate;
  const { probe } = record.search;
  const work = workOn(record, face.id);
  const own = isLead(candidate, record.judgements) ? exhibits.get(face.id) : undefined;
  if (!own && work.length === 0) return [];
  const pictures = own && [
    { jpeg: exhibits.get(probe.id)!.portrait, caption: 'Searched with. A lead is not an identification.' },
    { jpeg: own.portrait, caption: `Rank ${rank}. ${conditionText(face.condition)}.` },
    { jpeg: own.whole, caption: nameOf(face) },
  ];
  const frames = (record.frames.get(face.id) ?? []).map((each) => [
    String(each.rank),
    scoreText(each.score),
    lines(nameOf(each.face), handlingText(each.face)),
    whenceText(each.face),
  ]);
  const entry: [string, string][] = candidate.entry
    ? [['Roster entry', lines(face.subject, fieldsText(candidate.entry.fields))]]
    : [];
  const source: [string, string] = ['File', `${sourceOf(face)}\nFace at ${face.box.join(', ')}`];
  return [
    { heading: `Rank ${rank}: ${standingText(standing)}`, level: 3 },
    ...(pictures ? [{ pictures }] : []),
    { facts: [source, ...entry, ...work] },
    ...(frames.length > 0
      ? [{ widths: [1, 1, 6, 8], rows: [['Rank', 'Score', 'Also in its row', 'Where and when'], ...frames] }]
      : []),
  ];
}

export function searchBlocks(record: SearchRecord, exhibits: Exhibits): Block[] {
  const {
    search,
    model: { towers, calibration, licence },
    candidates,
    rowsStandingOut,
  } = record;
  const { headline, detail } = outcomeText(search);
  const others = candidates
    .filter(({ standsOut, standing }) => standsOut && standing?.outcome !== 'potential')
    .map(({ rank, others: more }) => (more > 0 ? `${rank} (a row of ${more + 1} frames)` : rank));
  const unlisted = rowsStandingOut - candidates.filter(({ standsOut }) => standsOut).length;
  const alsoStoodOut = `Stood out, and not judged a potential candidate: ${others.length > 0 ? `rank ${others.join(', ')}` : 'nobody'}${unlisted > 0 ? `, and ${unlisted} more` : ''}.`;
  return [
    { heading: `Search ${search.id}: ${soughtText(search)}`, level: 1 },
    { text: sentences(`${headline}.`, unscoredText(record.unscored)), strong: true },
    { text: detail },
    {
      pictures: search.probes.map((probe) => ({
        jpeg: exhibits.get(probe.id)!.portrait,
        caption: `Searched with. ${conditionText(probe.condition)}.`,
      })),
    },
    {
      facts: [
        ['Made', `${when(search)} by ${search.createdBy}, with Likeness ${search.appVersion ?? '0.1.0'}`],
        ...search.probes.map((probe): [string, string] => ['Searched with', sourceOf(probe)]),
        [
          'Searched in',
          sentences(
            !isOfRoster(search) &&
              `${search.importId === null ? 'The gallery' : 'Named files of the gallery'} “${record.gallery}”.`,
            leftOutText(record.leftOut),
            scopeText(search),
          ),
        ],
        ['Authorised', authorisationText(search.authorisation) || 'Not recorded when it was made'],
        [
          'Model',
          `${search.model}\n${modelTermsText(licence)}\nID tower ${towers.id}\nSpot tower ${towers.spot}\nFaces found by ${record.detectors.join(', ')}`,
        ],
        [
          'Calibration',
          calibration
            ? `${count(calibration.data.pairs, 'pair')} of ${count(calibration.data.people, 'person', 'people')}`
            : 'None',
        ],
        ['Rule for standing out', `Version ${search.rule}`],
        [
          'Validation',
          search.validation
            ? citationText(search.validation)
            : 'The unit had not validated this model on its own data.',
        ],
      ],
    },
    { heading: 'Candidates', level: 2 },
    { text: alsoStoodOut },
    {
      widths: [1.1, 1.2, 3, 1.8, 1.6, 4.5, 4, 3.5],
      rows: [
        ['Rank', 'Score', 'False match rate', 'Chance hits', 'Stands out', 'File', 'Condition', 'Review'],
        ...candidates.map((each) => [
          String(each.rank),
          scoreText(each.score),
          rangeText(each, search.rarestRate),
          chanceHitsText(each),
          each.standsOut ? 'Yes' : 'No',
          lines(each.face.subject, nameOf(each.face), handlingText(each.face), rowText(each)),
          `${each.unsuitable ? 'Unsuitable. ' : ''}${conditionText(each.face.condition)}`,
          standingText(each.standing),
        ]),
      ],
    },
    ...candidates.flatMap((candidate) => candidateBlocks(record, candidate, exhibits)),
  ];
}

/** Setting a row takes 75 KB of memory, and nobody reads hundreds of pages of hashes. */
const MOST_PRINTED_FILES = 2000;

/** @param toCsv for the lists that are too long to print */
export function fileBlocks(
  records: SearchRecord[],
  files: { file: string; sha256: string }[],
  leftOut: { file: string; entry: string | null; reason: string | null }[],
  toCsv: (rows: string[][]) => string,
): Block[] {
  function listing(attachment: string, header: string[], rows: string[][], chief: string[][] = []): Block[] {
    const table = (printed: string[][]): Block => ({ widths: [1, 1], rows: [header, ...printed] });
    if (rows.length <= MOST_PRINTED_FILES) return [table(rows)];
    const text = `All ${count(rows.length, 'file')} are listed in ${attachment}, which is attached to this PDF.`;
    const attached = { attachment, csv: toCsv([header, ...rows]) };
    if (chief.length === 0) return [attached, { text }];
    return [attached, { text: `${text} These are the files whose faces this report names.` }, table(chief)];
  }

  const faces = records.flatMap(({ search, candidates, frames }) => [
    ...search.probes,
    ...[candidates, ...frames.values()].flat().map(({ face }) => face),
  ]);
  const named = new Set(faces.map(({ sha256 }) => sha256));
  const hashes = files.map(({ file, sha256 }) => [file, sha256]);
  const reasons = leftOut.map((each) => [fullName(each), each.reason ?? 'Not looked at yet.']);
  const unread: Block[] = [
    { heading: 'Files that gave no face, or were not read whole', level: 2 },
    ...listing('left-out.csv', ['File', 'Why'], reasons),
  ];
  return [
    { heading: `The case’s ${count(files.length, 'file')}`, level: 1 },
    ...listing(
      'files.csv',
      ['File', 'SHA-256'],
      hashes,
      hashes.filter(([, sha256]) => named.has(sha256!)),
    ),
    ...(leftOut.length > 0 ? unread : []),
  ];
}
