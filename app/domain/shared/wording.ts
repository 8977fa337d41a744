// How results are put into words, the same in the window and on the command line.

export const LEAD_ONLY = 'A candidate is a lead, not an identification.';

/** Stands on all that leaves Likeness. */
export const LEAD_NOTICE = 'A lead is not an identification, and is no ground by itself for an arrest.';

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;
}

export function joined(parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

export function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** As in "a, b and c". */
export function listOf(parts: (string | false)[]): string {
  return new Intl.ListFormat('en-GB').format(parts.filter((part) => part !== false));
}

const MOST_NAMED = 10;

/** The first few in quotation marks, and how many more there are. */
export function namesText(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return listOf([...names.slice(0, MOST_NAMED).map((name) => `“${name}”`), more > 0 && `${more} more`]);
}

export function sizeText(bytes: number): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export const LACKED_FONTS =
  'This machine has no font for some characters, so they are printed as their code points. Install the Noto fonts, and make the report again.';

/** Ascending whole numbers, as in "3, 21 to 100". */
export function runsText(numbers: number[]): string {
  const runs = Map.groupBy(numbers, (number, i) => number - i).values();
  return Array.from(runs, (run) => [...new Set([run[0], run.at(-1)])].join(' to ')).join(', ');
}
