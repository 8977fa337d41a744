// Where faces are from, and what became of files, in words.
import { isWhole, offsetText, positionText, spanText, timesOf, type Provenance, type Times } from './origin.ts';
import type { Candidate, CaseFace, Face, Import, LeftOut, OriginalsCheck } from './records.ts';
import { count, joined } from './wording.ts';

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
    provenanceText({ ...face.origins[0], clockOffset: null }),
  ]);
}

/** The same for a row, with the other frames that it stands for. */
export function rowText({ face, others, times }: Pick<Candidate, 'face' | 'others' | 'times'>): string {
  const span = times && times[0] !== times[1] ? `, ${times.join(' to ')}` : '';
  return joined([whenceText(face), others > 0 && `${count(others + 1, 'frame')}${span}`]);
}

export function leftOutText({ faceless, unread, partly, undone }: LeftOut): string {
  const parts = [
    unread > 0 && `${count(unread, 'file')} could not be looked at`,
    partly > 0 && `${count(partly, 'file was', 'files were')} read only in part`,
    undone > 0 && `${count(undone, 'file was', 'files were')} taken back`,
    faceless > 0 && `${count(faceless, 'file')} gave no face`,
  ].filter((part) => part !== false);
  return parts.length > 0 ? `${new Intl.ListFormat('en-GB').format(parts)}; the receipts say why.` : '';
}

export function originalsCheckLines({ files, faults }: OriginalsCheck): string[] {
  if (faults.length === 0) return [`Checked ${count(files, 'stored file')}: each is as it was imported.`];
  return [
    `Of ${count(files, 'stored file')}, ${count(faults.length, 'has', 'have')} changed or gone. Import the source again, or restore a backup.`,
    ...faults.map(({ state, sha256, heldAs }) =>
      joined([state, sha256, ...heldAs.map((each) => `${each.file} in ${each.case}`)]),
    ),
  ];
}
