// Times as files state them: a wall clock, with its zone only where the file gives one.
import { clockText } from '../domain/shared/origin.ts';

export interface StatedTime {
  /** What the clock showed, in milliseconds since it showed 1970. */
  wallClock: number;
  /** As in `+01:00`, or `UTC` where the local offset is not stated. */
  zone: string | null;
}

/** ISO 8601, or EXIF's form with colons in the date. ffmpeg joins the values of a repeated tag with semicolons. */
const TIME = /^(\d{4})[-:](\d\d)[-:](\d\d)[ T](\d\d:\d\d)(:\d\d)?(\.\d+)? ?([^;]*)/;
const OFFSET = /^([+-](?:0\d|1[0-4]))(?::?([0-5]\d))?$/;

function zoneIn(text: string): string | null {
  // By RFC 3339, -00:00 is UTC at an unknown place.
  if (/^(Z|UTC|GMT|-00:?00)$/.test(text)) return 'UTC';
  const [, hours, minutes = '00'] = OFFSET.exec(text) ?? [];
  return hours ? `${hours}:${minutes}` : null;
}

/** Null unless the text gives a real day and a time of day. */
export function statedTime(text: string): StatedTime | null {
  const [, year, month, day, minute, second = ':00', fraction = '', zone = ''] = TIME.exec(text.trim()) ?? [];
  const written = `${year}-${month}-${day} ${minute}${second}`;
  const wallClock = Date.parse(`${written.replace(' ', 'T')}${fraction}Z`);
  // A clock that was never set stands at zeros, 1904 or 1970.
  return wallClock > Date.UTC(1971, 0) && clockText(wallClock) === written ? { wallClock, zone: zoneIn(zone) } : null;
}

/** As it is stored: `2030-01-31 14:05:09`, then the zone if there is one. */
export function storedTime({ wallClock, zone }: StatedTime, millisecondsLater = 0): string {
  const clock = clockText(wallClock + millisecondsLater);
  return zone ? `${clock} ${zone}` : clock;
}
