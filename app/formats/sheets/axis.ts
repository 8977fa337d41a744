// Where a worksheet's rows, or its columns, lie. Lengths are in EMU, as a drawing's are.
import { isTrueAt, numberAt, startTags, type Xml } from './xml.ts';

const EMU_A_POINT = 12_700;
/** A column's width counts digits of the usual font, at 7 pixels each. */
const EMU_A_DIGIT = 7 * 9525;
const USUAL = { points: 15, digits: 64 / 7 };
const MOST_OF = { rows: 2 ** 20, columns: 2 ** 14 };
/** Not 0, so that a picture that was hidden with its row is still in it. */
export const HIDDEN_SIZE = 1;

export type Extent = [start: number, end: number];

export class Axis {
  readonly #starts: Float64Array;

  constructor(sizes: Float64Array) {
    this.#starts = new Float64Array(sizes.length + 1);
    for (let i = 0; i < sizes.length; i++) this.#starts[i + 1] = this.#starts[i]! + sizes[i]!;
  }

  sizeOf(line: number): number {
    return (this.#starts[line + 1] ?? 0) - (this.#starts[line] ?? 0);
  }

  /** An offset ends with its row or column, as in Excel. */
  position(line: number, offset: number): number {
    return (this.#starts[line] ?? this.#starts.at(-1)!) + Math.min(offset, this.sizeOf(line));
  }

  lineAt(position: number): number {
    let [low, high] = [0, this.#starts.length - 2];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.#starts[middle]! <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** How much of an extent each row or column holds, for the first `most` of them. */
  overlaps([start, end]: Extent, most: number): [line: number, length: number][] {
    const first = this.lineAt(start);
    const count = Math.min(most, this.lineAt(end) - first + 1);
    return Array.from({ length: count }, (_, i) => [
      first + i,
      Math.min(end, this.#starts[first + i + 1]!) - Math.max(start, this.#starts[first + i]!),
    ]);
  }
}

function sizeIn(line: Xml, attribute: string, usual: number, unit: number): number {
  return isTrueAt(line, '@hidden') ? HIDDEN_SIZE : Math.max(HIDDEN_SIZE, numberAt(line, attribute, usual) * unit);
}

export async function axesOf(worksheet: string): Promise<Record<'rows' | 'columns', Axis>> {
  const [format] = await startTags(worksheet, 'sheetFormatPr');
  const points = numberAt(format, '@defaultRowHeight') || USUAL.points;
  const heights = new Float64Array(MOST_OF.rows).fill(points * EMU_A_POINT);
  let number = 0;
  for (const row of await startTags(worksheet, 'row')) {
    number = numberAt(row, '@r', number + 1);
    heights[number - 1] = sizeIn(row, '@ht', points, EMU_A_POINT);
  }
  const digits = numberAt(format, '@defaultColWidth') || USUAL.digits;
  const widths = new Float64Array(MOST_OF.columns).fill(digits * EMU_A_DIGIT);
  for (const column of await startTags(worksheet, 'col'))
    widths.fill(sizeIn(column, '@width', digits, EMU_A_DIGIT), numberAt(column, '@min') - 1, numberAt(column, '@max'));
  return { rows: new Axis(heights), columns: new Axis(widths) };
}
