// When a face was recorded. A file states a clock's reading, as in 2030-01-31 14:05:09, and may add " +01:00" or " UTC".
// One with a zone is an instant, and is shown in its case's zone. One without is taken to be in that zone already.
import { DateTime, FixedOffsetZone, Info, SystemZone } from 'luxon';
import { clockText, type Provenance } from './origin.ts';

export const CLOCK_LENGTH = '2030-01-31 14:05:09'.length;

let systemZone: string | undefined;

/** Asked for once, since every face of a list needs it and the answer is slow. */
export function machineZone(): string {
  return (systemZone ??= SystemZone.instance.name);
}

/** For the time at which Likeness did something. */
export function stampText(iso: string): string {
  return `${clockText(Date.parse(iso))} UTC`;
}

/** A zone as it is kept: Europe/Berlin, UTC or UTC+1. */
export function zoneIn(typed: string): string {
  const text = typed.replaceAll(/\s/g, '').replace('−', '-');
  const [, sign, hours, minutes = 0] = /^(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?$/i.exec(text) ?? [];
  if (sign) return FixedOffsetZone.instance(Number(`${sign}1`) * (60 * Number(hours) + Number(minutes))).name;
  if (/^(UTC|GMT|Z)$/i.test(text)) return 'UTC';
  // An abbreviation such as IST or CST stands for several zones.
  const name = typed.trim().replaceAll(' ', '_');
  if (name.includes('/') && Info.isValidIANAZone(name)) {
    const known = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
    return known.toLowerCase() === name.toLowerCase() ? known : name;
  }
  throw new Error(`A time zone is written as in Europe/Berlin, UTC or +01:00, and "${typed}" is none.`);
}

function instantOf(stated: string): DateTime {
  return DateTime.fromISO(stated.replace(' ', 'T').replace(' UTC', 'Z').replace(' ', ''), { setZone: true });
}

/** A clock's reading in seconds, counted as if it were UTC. */
function clockSeconds(time: string): number {
  return Date.parse(`${time.slice(0, CLOCK_LENGTH).replace(' ', 'T')}Z`) / 1000;
}

/** The zone for a case whose first file with an offset states this time: the machine's, if that agrees. */
export function zoneSuggestedBy(stated: string | null): string | undefined {
  if (!stated || !/ [+-]\d\d:\d\d$/.test(stated)) return undefined;
  const instant = instantOf(stated);
  return instant.toLocal().offset === instant.offset ? machineZone() : instant.zone.name;
}

/** @param shift in seconds */
export function shownIn(zone: string, stated: string, shift = 0): string {
  if (stated.length === CLOCK_LENGTH) return clockText(1000 * (clockSeconds(stated) + shift));
  const instant = instantOf(stated).plus({ seconds: shift }).setZone(zone);
  const suffix = instant.offset === 0 ? 'UTC' : instant.zone.formatOffset(instant.toMillis(), 'short');
  return `${clockText(instant.toMillis() + 60_000 * instant.offset)} ${suffix}`;
}

/** The instants at which a zone's clocks show this reading. There are two in the hour after clocks go back. */
function instantsShowing(seconds: number, zone: string): number[] {
  return DateTime.fromSeconds(seconds, { zone: 'UTC' })
    .setZone(zone, { keepLocalTime: true })
    .getPossibleOffsets()
    .map((instant) => instant.toSeconds());
}

const QUARTER_HOUR = 900;

/** Gives the instant of each of very many readings of a zone's clocks, in seconds. */
export function instantFinder(zone: string): (clock: number) => number {
  const shifts = new Map<number, number>();
  return (clock) => {
    const start = clock - (clock % QUARTER_HOUR);
    if (!shifts.has(start)) shifts.set(start, Math.min(...instantsShowing(start, zone)) - start);
    return clock + shifts.get(start)!;
  };
}

/** The earliest first. */
export function inOrder(stated: string[], zone: string): string[] {
  if (stated.length < 2) return stated;
  const secondsOf = secondsFinder(zone);
  return stated
    .map((time) => ({ time, seconds: secondsOf(time) }))
    .toSorted((p, q) => p.seconds - q.seconds)
    .map(({ time }) => time);
}

/** Null if nobody has given one. Where two imports of a file disagree, to pick one would be a guess. */
export function agreedOffset(origins: Provenance[]): number | null {
  const [offset = null, other] = new Set(origins.flatMap(({ clockOffset }) => clockOffset ?? []));
  return other === undefined ? offset : null;
}

export interface Times {
  recordedAt: string | null;
  /** Null unless both the time and the clock offset are known. */
  correctedAt: string | null;
}

export function timesOf(face: { takenAt: string | null; origins: Provenance[]; zone: string }): Times {
  const { takenAt, origins, zone } = face;
  const offset = agreedOffset(origins);
  return {
    recordedAt: takenAt && shownIn(zone, takenAt),
    correctedAt: takenAt && offset !== null ? shownIn(zone, takenAt, offset) : null,
  };
}

const TYPED_TIME = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)? ?(UTC|Z|[+-](?:0\d|1[0-4]):[0-5]\d)?)?$/;

/** A day, minute or second as typed: its first second, how many it has, and its zone if it names one. */
function periodIn(typed: string): { first: number; length: number; zone?: string } {
  const [, day, minute, second, zone] = TYPED_TIME.exec(typed.trim()) ?? [];
  const whole = `${day} ${minute ?? '00:00'}${second ?? ':00'}`;
  const first = clockSeconds(whole);
  if (Number.isNaN(first) || clockText(1000 * first) !== whole)
    throw new Error(`A time is written year first, as in 2030-01-31 14:05, and "${typed}" is no such time.`);
  return { first, length: second ? 1 : minute ? 60 : 86_400, zone: zone && zoneIn(zone) };
}

/** A day, minute or second to filter by. */
export function timeIn(typed: string): string {
  periodIn(typed);
  return typed.trim().replace(/(?<=\d)T/, ' ');
}

/** One end of a filter, in seconds: as an instant, and as the reading of the case's clocks for files with no zone. */
export function boundOf(typed: string, end: 'first' | 'last', caseZone: string): Record<'instant' | 'clock', number> {
  const { first, length, zone } = periodIn(typed);
  const clock = end === 'first' ? first : first + length - 1;
  const instant = (end === 'first' ? Math.min : Math.max)(...instantsShowing(clock, zone ?? caseZone));
  return { instant, clock: zone ? instant + 60 * DateTime.fromSeconds(instant, { zone: caseZone }).offset : clock };
}

/** @param what as in "A retention date" */
export function dayIn(typed: string, what: string): string {
  if (new Date(`${typed}T00:00Z`).toJSON()?.slice(0, 10) === typed) return typed;
  throw new Error(`${what} is written year first, as in 2030-01-31, and "${typed}" is no such date.`);
}

/** By this machine's clock. */
export function today(): string {
  return DateTime.now().toISODate();
}

/** A typed minute or second, as a file would state it, less some seconds. */
export function statedTimeIn(typed: string, earlierBy = 0): string {
  const { first, length, zone } = periodIn(typed);
  if (length > 60)
    throw new Error(`A time needs its hour and minute, as in 2030-01-31 14:05:09, and "${typed}" has none.`);
  const clock = clockText(1000 * (first - Math.round(earlierBy)));
  return zone ? `${clock} ${DateTime.now().setZone(zone).toFormat('ZZ')}` : clock;
}

/** The clock offset, in seconds, of a camera whose clock showed one time when it was the other. */
export function offsetBetween(clockShowed: string, trueTime: string): number {
  const [showed = '', was = ''] = [clockShowed, trueTime].map((typed) => statedTimeIn(typed));
  if (showed.slice(CLOCK_LENGTH) !== was.slice(CLOCK_LENGTH))
    throw new Error('Give both times of a clock check in one zone, or both with none.');
  // No zone is a day ahead of UTC.
  if (clockSeconds(was) > Date.now() / 1000 + 86_400)
    throw new Error(`A clock cannot have been checked at ${was}, which is still to come.`);
  return clockSeconds(was) - clockSeconds(showed);
}

/** A shown or stated time in seconds, for putting faces in order. One with no zone is in `zone`. */
export function secondsFinder(zone: string): (time: string) => number {
  const find = instantFinder(zone);
  return (time) => (time.length === CLOCK_LENGTH ? find(clockSeconds(time)) : instantOf(time).toSeconds());
}

/** Corrected where the clock offset is known. */
export function bestTimeOf(face: Parameters<typeof timesOf>[0]): string | null {
  const { correctedAt, recordedAt } = timesOf(face);
  return correctedAt ?? recordedAt;
}

/** What a zone's clocks show at an instant. */
export function shownAt(zone: string, seconds: number): string {
  return DateTime.fromSeconds(seconds, { zone }).toFormat('yyyy-MM-dd HH:mm:ss');
}
