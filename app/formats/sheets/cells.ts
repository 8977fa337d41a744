// A cell's value as the text that its user sees.
import { stripVTControlCharacters } from 'node:util';
import type { CellValue } from 'hucre';

/** What exports pad with, and what comes along unseen with copied text. Joiners stay, since some scripts spell with them. */
// oxlint-disable-next-line no-control-regex
const UNSEEN = /[\0-\x08\x0E-\x1F\x7F\xAD\u200B\u200E\u200F\u202A-\u202E\u2060\u2066-\u2069\uFEFF]/g;
const DIGITS_SHOWN = 15;
/** A time of day with no date falls before it. */
const FIRST_DAY = '1900';

function dateText(date: Date): string {
  const [day, time] = new Date(Math.round(date.getTime() / 1000) * 1000).toISOString().split(/[T.]/);
  const clock = time!.replace(/:00$/, '');
  if (day! < FIRST_DAY) return clock;
  return clock === '00:00' ? day! : `${day} ${clock}`;
}

export function textOf(value: CellValue): string {
  if (typeof value === 'string')
    return (value.search(UNSEEN) < 0 ? value : stripVTControlCharacters(value).replaceAll(UNSEEN, '')).trim();
  if (typeof value === 'number')
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(DIGITS_SHOWN)));
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '#NUM!' : dateText(value);
  return String(value ?? '').toUpperCase();
}
