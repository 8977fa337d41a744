// Where faces are from, and what became of files, in words.
import { isWhole, offsetText, positionText, spanText, type Provenance } from './origin.ts';
import type { Candidate, CaseFace, Face, Import, LeftOut, Marking, OriginalsCheck } from './records.ts';
import { repairsText } from './repairs.ts';
import type { Change } from './review.ts';
import { timesOf, type Times } from './times.ts';
import { count, joined, listOf, scoreText } from './wording.ts';

/** Where in its file a face is. Empty for a plain image. */
export function placeText({ page, track }: Partial<Pick<Face, 'page' | 'track'>>): string {
  if (!track) return page ? `page ${page}` : '';
  const { stream, seconds, frame } = track;
  return `${stream > 1 ? `stream ${stream} ` : ''}at ${positionText(seconds, 2)}, frame ${frame}`;
}

/** Empty where the time is not known. */
export function timeText({ recordedAt, correctedAt }: Times): string {
  return recordedAt === null ? '' : `recorded ${recordedAt}${correctedAt === null ? '' : `, corrected ${correctedAt}`}`;
}

export function provenanceText({ exhibit, camera, clockOffset }: Partial<Provenance> = {}): string {
  const offset = typeof clockOffset === 'number' && `clock offset ${offsetText(clockOffset)}`;
  return joined([exhibit && `exhibit ${exhibit}`, camera && `camera ${camera}`, offset]);
}

export function importText(job: Import): string {
  return joined([provenanceText(job), !isWhole(job) && `videos from ${spanText(job)}`]);
}

/** Where and when a face was recorded, as far as that is known. */
export function whenceText(face: CaseFace): string {
  const [times, offsetGiven] = [timesOf(face), face.origins.some(({ clockOffset }) => clockOffset !== null)];
  const disputed = times.recordedAt !== null && times.correctedAt === null && offsetGiven;
  return joined([
    placeText(face),
    timeText(times),
    disputed && 'its imports give different clock offsets',
    ...new Set(face.origins.map((origin) => provenanceText({ ...origin, clockOffset: null }))),
  ]);
}

/** The same for a row, with the other frames that it stands for. */
export function rowText({ face, others, times }: Pick<Candidate, 'face' | 'others' | 'times'>): string {
  const [first, last] = (times ?? []).map((takenAt) => timesOf({ ...face, takenAt }));
  const kind = first?.correctedAt ? 'corrected' : 'recorded';
  const [from, to] = [first, last].map((end) => end?.[`${kind}At`]);
  const span = from === to ? '' : `, ${kind} ${from} to ${to}`;
  return joined([whenceText(face), others > 0 && `${count(others + 1, 'frame')}${span}`]);
}

/** Empty unless the case shows another zone than the file states. */
export function statedTimeText(face: CaseFace): string {
  return face.takenAt === timesOf(face).recordedAt ? '' : `the file states ${face.takenAt}`;
}

const MARKING_TEXTS: Record<Marking['kind'], string> = {
  corrected: 'Landmarks corrected by hand',
  marked: 'Marked by hand',
  'taken back': 'Set by hand, and since taken back',
};

/** Empty for a face as the detector found it. */
export function markingText({ marking }: Pick<CaseFace, 'marking'>): string {
  return marking ? MARKING_TEXTS[marking.kind] : '';
}

/** All that was done to a face, by hand or by arithmetic. */
export function handlingText(face: CaseFace): string {
  return joined([markingText(face), repairsText(face)]);
}

export function changeText({ rankBefore, rankAfter, scoreBefore, scoreAfter }: Change): string {
  const figures = (score: number | null, rank: number): string =>
    `${score === null ? '' : `score ${scoreText(score)}, `}rank ${rank}`;
  const before = rankBefore === null ? 'not found' : figures(scoreBefore, rankBefore);
  return `Before: ${before}. After: ${figures(scoreAfter, rankAfter)}.`;
}

export function leftOutText({ faceless, unread, partly, undone }: LeftOut): string {
  const parts = [
    unread > 0 && `${count(unread, 'file')} could not be looked at`,
    partly > 0 && `${count(partly, 'file was', 'files were')} read only in part`,
    undone > 0 && `${count(undone, 'file was', 'files were')} taken back`,
    faceless > 0 && `${count(faceless, 'file')} gave no face`,
  ];
  return parts.some(Boolean) ? `${listOf(parts)}; the receipts say why.` : '';
}

export function originalFaultText({ state, sha256, heldAs }: OriginalsCheck['faults'][number]): string {
  return joined([state, sha256, ...heldAs.map((each) => `${each.file} in ${each.case}`)]);
}

export function originalsCheckLines({ files, faults }: OriginalsCheck): string[] {
  if (faults.length === 0) return [`Checked ${count(files, 'stored file')}: each is as it was imported.`];
  return [
    `Of ${count(files, 'stored file')}, ${count(faults.length, 'has', 'have')} changed or gone. Import the source again, or restore a backup.`,
    ...faults.map(originalFaultText),
  ];
}
