// Where and when a face was recorded. No time here is guessed: it is in the file, or it is not known.

/** What a user says of an import. */
export interface Provenance {
  exhibit: string;
  camera: string;
  /** Seconds to add to a recorded time to get the true one, or null if nobody has said. */
  clockOffset: number | null;
  /** Both are set if the offset was worked out from them. */
  clockShowed?: string | null;
  trueTime?: string | null;
}

/** One way by which a file came into a case. */
export interface Origin extends Provenance {
  file: string;
  /** Its name inside the ZIP file, through all levels. */
  entry: string | null;
}

/** A part of a video, in seconds from its start. */
export interface Span {
  start: number;
  end: number;
}

export const WHOLE_VIDEO: Span = { start: 0, end: 1e10 };

export function isWhole({ start, end }: Span): boolean {
  return start === WHOLE_VIDEO.start && end === WHOLE_VIDEO.end;
}

/** An import's details as a user types them. */
export type TypedDetails = Partial<
  Record<'exhibit' | 'camera' | 'clockOffset' | 'clockShowed' | 'trueTime' | 'from' | 'to', string>
>;

const UNITS = /^(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m(?:in)?)?(?:(\d+(?:\.\d+)?)s)?$/i;
const CLOCK = /^()(?:(\d+):(?=[0-5]?\d:))?(?:(\d+):(?=[0-5]\d(?!\d)))?(\d+(?:\.\d+)?)$/;

function secondsIn(text: string): number {
  const parts = text === '' ? null : (UNITS.exec(text) ?? CLOCK.exec(text));
  const seconds = [86_400, 3600, 60, 1].reduce((sum, unit, i) => sum + unit * Number(parts?.[i + 1] ?? 0), 0);
  return parts && seconds < WHOLE_VIDEO.end ? seconds : Number.NaN;
}

export function offsetIn(typed: string): number | null {
  const [, sign, text = ''] = /^([+\-−–]?)(.*)$/.exec(typed.replaceAll(/\s/g, ''))!;
  if (!sign && !text) return null;
  if (/^\d+:\d+$/.test(text))
    throw new Error(`The clock offset ${typed} could be hours or minutes. Write it as in -1:30:00 or -1m30s.`);
  const seconds = secondsIn(text);
  if (!Number.isInteger(seconds))
    throw new Error(`A clock offset is written in whole seconds as in +1:02:03 or -5m30s, and "${typed}" is not.`);
  return sign === '' || sign === '+' ? seconds : 0 - seconds;
}

export function spanIn({ from, to }: TypedDetails): Span {
  const [start = WHOLE_VIDEO.start, end = WHOLE_VIDEO.end] = [from, to].map((typed) => {
    if (!typed?.trim()) return undefined;
    const seconds = secondsIn(typed.replaceAll(/\s/g, ''));
    if (seconds >= 0) return seconds;
    throw new Error(`A place in a video is written as in 90, 1:30 or 1:02:03, and "${typed}" is not.`);
  });
  if (start >= end) throw new Error('The part of a video to search must end after it begins.');
  return { start, end };
}

/** As a player shows it: 1:02:03, or 0:07.33 with `decimals`. */
export function positionText(seconds: number, decimals = 0): string {
  const rounded = Number(seconds.toFixed(decimals));
  const hours = Math.floor(rounded / 3600);
  const minutes = Math.floor(rounded / 60) % 60;
  const rest = (100 + (rounded % 60)).toFixed(decimals).slice(1);
  return hours > 0 ? `${hours}:${String(minutes).padStart(2, '0')}:${rest}` : `${minutes}:${rest}`;
}

export function spanText({ start, end }: Span): string {
  return `${positionText(start)} to ${end === WHOLE_VIDEO.end ? 'the end' : positionText(end)}`;
}

export function offsetText(seconds: number): string {
  const size = Math.abs(seconds);
  return `${seconds < 0 ? '-' : '+'}${size < 3600 ? `0:${size < 600 ? '0' : ''}` : ''}${positionText(size)}`;
}

/** What a clock shows, as in 2030-01-31 14:05:09. */
export function clockText(milliseconds: number): string {
  return new Date(milliseconds).toISOString().slice(0, 19).replace('T', ' ');
}

/** A file's name with its archive's before it. */
export function fullName({ file, entry }: { file: string; entry?: string | null }): string {
  return entry ? `${file}/${entry}` : file;
}

/** A path's last part, whichever system it is from. */
export function baseName(path: string): string {
  return path.split(/[/\\]/).at(-1)!;
}
