// Results go to standard output; notes and progress go to standard error.
import { once } from 'node:events';
import { SingleBar } from 'cli-progress';
import type { ReceiptRow } from '../domain/imports/imports.ts';
import { tallyText } from '../domain/imports/wording.ts';
import { fullName } from '../domain/shared/origin.ts';
import { statusText, TAKEN_BACK } from '../domain/shared/receipts.ts';
import { count } from '../domain/shared/wording.ts';

/** File names are users' text: a control character in one must neither steer the terminal nor forge a row. */
export function printable(text: string): string {
  return text.replaceAll(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function note(text: string): void {
  console.error(printable(text));
}

async function write(pieces: Iterable<string>): Promise<void> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < 65_536) continue;
    if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
    chunk = '';
  }
  process.stdout.write(chunk);
}

function isList(value: unknown): value is Iterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.iterator in value;
}

function* jsonPieces(document: object): Generator<string> {
  yield '{';
  for (const [i, [key, value]] of Object.entries(document)
    .filter((entry) => entry[1] !== undefined)
    .entries()) {
    yield `${i > 0 ? ',' : ''}${JSON.stringify(key)}:`;
    if (!isList(value)) {
      yield JSON.stringify(value);
      continue;
    }
    yield '[';
    yield* Iterator.from(value).map((item, n) => `${n > 0 ? ',' : ''}${JSON.stringify(item)}`);
    yield ']';
  }
  yield '}\n';
}

/** What a command gives: one JSON document, or lines for people. Only one of the two is read. */
export interface Report {
  json: object;
  lines: () => Iterable<string>;
  /** A check that was made, and did not pass. */
  failed?: boolean;
}

/** For a command with nothing to show. */
export function done(message: string): Report {
  return { json: { message }, lines: () => [message] };
}

export function printReport({ json, lines }: Report, asJson: boolean): Promise<void> {
  return write(asJson ? jsonPieces(json) : Iterator.from(lines()).map((line) => `${printable(line)}\n`));
}

/** Column widths come from the first rows, so that a long table is never held whole. */
export function* table(header: string[], body: Iterable<string[]>): Generator<string> {
  const rows = Iterator.from(body);
  const first = [header];
  for (let row; first.length < 1000 && !(row = rows.next()).done;) first.push(row.value);
  const widths = header.map((_, column) => Math.max(...first.map((row) => row[column]!.length)));
  const line = (row: string[]): string =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join('  ')
      .trimEnd();
  yield* first.map(line);
  yield* rows.map(line);
}

/** The status is null for a file that has not been looked at yet. */
export function* receiptLines(receipts: Pick<ReceiptRow, 'file' | 'entry' | 'status' | 'reason'>[]): Generator<string> {
  const tallies = [...Map.groupBy(receipts, ({ status }) => status)].map(([status, { length }]) => [status, length]);
  const undone = receipts.filter(({ reason }) => reason === TAKEN_BACK).length;
  yield `${count(receipts.length, 'file')}: ${tallyText({ counts: Object.fromEntries(tallies), undone })}`;
  const waiting = receipts.filter(({ status }) => status === null).length;
  if (waiting > 0) yield `  ${count(waiting, 'file waits', 'files wait')} for "likeness imports resume".`;
  for (const { status, reason, ...name } of receipts)
    if (status && reason && (status !== 'duplicate' || reason.startsWith('Row')))
      yield `  ${statusText({ status, reason })}  ${fullName(name)}  ${reason}`;
}

/** Nothing until there is a pace to go by. */
function timeLeft(seconds: number): string {
  if (!(seconds > 0)) return '';
  const [amount, unit] =
    seconds < 120 ? [seconds, 's'] : seconds < 7200 ? [seconds / 60, 'min'] : [seconds / 3600, 'h'];
  return `, ${Math.round(amount)} ${unit} left`;
}

/** A bar on a terminal; elsewhere a line every few seconds. */
export class ProgressBar {
  readonly #bar = new SingleBar({
    format: '{label} [{bar}] {value}/{total}{eta_formatted} {detail}',
    formatTime: timeLeft,
    stream: process.stderr,
    barsize: 24,
    etaBuffer: 200,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    clearOnComplete: true,
    gracefulExit: false,
    linewrap: true,
  });
  #label?: string;

  show(label: string, finished: number, total: number, detail = ''): void {
    if (label !== this.#label || total !== this.#bar.getTotal()) {
      this.stop();
      this.#bar.start(total, finished, { label, detail });
      this.#label = label;
    }
    this.#bar.update(finished, { detail });
  }

  stop(): void {
    this.#bar.stop();
    this.#label = undefined;
  }
}
