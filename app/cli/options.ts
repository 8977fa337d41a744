// Options and argument checks that several commands share.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { COVERS } from '../domain/faces/occlusion.ts';
import type { Narrowing } from '../domain/rosters/standing.ts';
import { messageOf } from '../domain/shared/errors.ts';
import { sameName } from '../domain/shared/names.ts';
import { spanIn, type TypedDetails } from '../domain/shared/origin.ts';
import { provenanceIn } from '../domain/shared/provenance.ts';
import { statedTimeIn } from '../domain/shared/times.ts';

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

export function wholeNumber(text: string): number {
  return text === '0' ? 0 : positiveInteger(text);
}

/** Makes a reader's complaint one about usage. */
export function checkedBy<T>(read: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return read(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

export function yesOrNo(text: string): boolean {
  if (!/^(yes|no)$/i.test(text)) throw new InvalidArgumentError('It must be yes or no.');
  return text.toLowerCase() === 'yes';
}

export function anyNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('It must be a number, as in 127.5.');
  return Number(text);
}

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError('It must be a number above 0, as in 0.01.');
  return Number(text);
}

export const seedOption = (): Option =>
  new Option('--seed <n>', 'the same seed gives the same result')
    .argParser((text) => String(positiveInteger(text)))
    .default('1');

export const coverOption = (): Option =>
  new Option('--cover <what>', 'what to paste; random is none, sunglasses or a mask').choices(COVERS).default('random');

export const templatesOption = (): Option =>
  new Option('--templates <dir>', 'your own transparent PNGs, in subfolders named sunglasses and masks');

export const excludeOption = (): Option =>
  new Option('--exclude <dir>', 'leave out the people who also have a subfolder here');

export const caseOption = (): Option => new Option('--case <name>', 'the case to work in').default('Unfiled');

export function withProvenance(command: Command): Command {
  const offset = checkedBy((clockOffset) => provenanceIn({ clockOffset }) && clockOffset);
  const time = checkedBy((typed) => statedTimeIn(typed));
  return command
    .option('--exhibit <reference>', 'the exhibit that the files are from')
    .option('--camera <name>', 'the camera that recorded them')
    .option('--clock-offset <time>', 'what to add to its clock for the true time, as in -5m30s or +1:00:00', offset)
    .option('--clock-showed <time>', 'instead of an offset: what its clock showed, as in "2030-01-31 14:05:09"', time)
    .option('--true-time <time>', 'and what time it was then', time);
}

export function withSpan(command: Command): Command {
  const place = checkedBy((from) => spanIn({ from }) && from);
  return command
    .option('--from <place>', 'search videos from here, as in 90 or 1:30', place)
    .option('--to <place>', 'and up to here', place);
}

/** Of a command's options, those of `withProvenance` and `withSpan`. */
export function detailsIn({
  exhibit,
  camera,
  clockOffset,
  clockShowed,
  trueTime,
  from,
  to,
}: TypedDetails): TypedDetails {
  return { exhibit, camera, clockOffset, clockShowed, trueTime, from, to };
}

/** Collects "heading=value" from an option that is given several times. */
export function columnValues(text: string, earlier: Narrowing = {}): Narrowing {
  const [, heading, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!heading) throw new InvalidArgumentError('It must be a column and a value, as in "Station=North".');
  const given = new Map(Object.entries(earlier));
  const known = [...given.keys()].find((each) => sameName(each, heading)) ?? heading;
  return Object.fromEntries(given.set(known, [...(given.get(known) ?? []), value]));
}

export const whereOption = (): Option =>
  new Option(
    '--where <column=value>',
    'with --roster: only the entries with this value; give it again for others',
  ).argParser(columnValues);
