// Where faces are from, and what became of files, in words.
import { repairsText } from '../faces/repairs.ts';
import type { Import } from '../imports/imports.ts';
import { isWhole, offsetText, positionText, spanText, type Origin, type Provenance } from '../shared/origin.ts';
import { agreedOffset, timesOf, type Times } from '../shared/times.ts';
import { count, joined, sentences } from '../shared/wording.ts';
import type { Authorisation, CaseFace, Face, Marking, OriginalsCheck } from './records.ts';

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

export function provenanceText({ exhibit, camera, clockOffset, ...check }: Partial<Provenance> = {}): string {
  const offset =
    typeof clockOffset === 'number' &&
    `clock offset ${offsetText(clockOffset)}${check.clockShowed ? ` (${clockCheckText(check)})` : ''}`;
  return joined([exhibit && `exhibit ${exhibit}`, camera && `camera ${camera}`, offset]);
}

/** Where and when a face was recorded, as far as that is known. */
export function whenceText(face: CaseFace): string {
  const times = timesOf(face);
  const offsetGiven = face.origins.some(({ clockOffset }) => clockOffset !== null);
  const disputed = times.recordedAt !== null && times.correctedAt === null && offsetGiven;
  return joined([
    placeText(face),
    timeText(times),
    face.timeTyped && 'time typed by hand',
    disputed && 'its imports give different clock offsets',
    ...new Set(face.origins.map((origin) => provenanceText({ ...origin, clockOffset: null }))),
  ]);
}

/** Empty unless the case shows another zone than the file states. */
export function statedTimeText(face: CaseFace): string {
  return face.timeTyped || face.takenAt === timesOf(face).recordedAt ? '' : `the file states ${face.takenAt}`;
}

const MARKING_TEXTS: Record<Marking['kind'], string> = {
  corrected: 'Landmarks corrected by hand',
  marked: 'Marked by hand',
  taken: 'Frame taken by hand',
  'taken and marked': 'Frame taken and marked by hand',
  found: 'Found by searching every frame',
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

export function importText(job: Import): string {
  return joined([provenanceText(job), !isWhole(job) && `videos from ${spanText(job)}`]);
}

/** Empty if nothing is recorded. */
export function authorisationText(given: Authorisation | null): string {
  const { authorisedBy, authorisedOn, authority } = given ?? {};
  return joined([
    authorisedBy && `by ${authorisedBy}`,
    authorisedOn && `on ${authorisedOn}`,
    authority && `reference ${authority}`,
  ]);
}

/** Where a face's time came from, and its correction. Empty where it has no time. */
export function timeSourceText(face: CaseFace): string {
  if (face.takenAt === null) return '';
  const { timeTyped, origins } = face;
  const offset = agreedOffset(origins);
  const check = origins.find(({ clockShowed }) => clockShowed);
  return sentences(
    timeTyped ? `Typed by ${timeTyped.createdBy} on ${timeTyped.createdAt.slice(0, 10)}.` : 'Stated by the file.',
    offset === null
      ? origins.some(({ clockOffset }) => clockOffset !== null)
        ? 'Its imports give different clock offsets, so it is not corrected.'
        : 'The camera’s clock was not checked.'
      : `Corrected by ${offsetText(offset)}${check ? `, as ${clockCheckText(check)}` : ', an offset given with the import'}.`,
  );
}

function clockCheckText({ clockShowed, trueTime }: Partial<Provenance>): string {
  return `its clock showed ${clockShowed} when it was ${trueTime}`;
}

/** Where and when a face was recorded, for programs. What is not known is left out, but for the times. */
export function whereabouts(face: CaseFace, origin: Pick<Origin, 'file'> & Partial<Origin> = face.origins[0] ?? face) {
  const known = <T>(value: T): NonNullable<T> | undefined => value || undefined;
  return {
    file: origin.file,
    entry: known(origin.entry),
    page: known(face.page),
    track: known(face.track),
    exhibit: known(origin.exhibit),
    camera: known(origin.camera),
    ...timesOf(face),
    timeSource: known(timeSourceText(face)),
  };
}

const MOST_FACES_NAMED = 20;

/** A file's faces by their numbers, each with its box. */
export function facesText(faces: Face[]): string {
  const named = faces
    .slice(0, MOST_FACES_NAMED)
    .map((face, i) => `${i + 1} at ${joined([face.box.join(','), placeText(face)])}`);
  return `${count(faces.length, 'face')}: ${named.join('; ')}${faces.length > named.length ? '; …' : ''}`;
}
