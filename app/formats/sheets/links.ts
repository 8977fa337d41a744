// Where a worksheet's cells lead. A workbook keeps only the label that a HYPERLINK formula shows, so its target is worked out.
import type { Sheet } from 'hucre';

const TEXT = String.raw`"(?:[^"]|"")*"`;
const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const TERM = `(?:${TEXT}|${CELL})`;
/** Texts and cells, joined by & or by CONCATENATE. */
const TARGET = new RegExp(
  String.raw`^\s*HYPERLINK\(\s*(?:(?:_xlfn\.)?CONCAT(?:ENATE)?\(((?:\s*${TERM}\s*[,&]?)+)\)|(${TERM}(?:\s*&\s*${TERM})*))\s*[,)]`,
  'i',
);

export const UNKNOWN_TARGET = Symbol('a formula that is not worked out');

export type Link = string | typeof UNKNOWN_TARGET | undefined;

export async function linkReader({ rows, cells }: Sheet): Promise<(y: number, x: number) => Link> {
  const { parseCellRef } = await import('hucre');
  // A formula that was filled down is written only in its first cell.
  const shared = new Map<number | undefined, { formula: string; origin: number[] }>();
  for (const [key, { formula, formulaSharedIndex }] of cells ?? [])
    if (formula && formulaSharedIndex !== undefined)
      shared.set(formulaSharedIndex, { formula, origin: key.split(',').map(Number) });

  function valueOf(term: string, down: number, across: number): string {
    if (term.startsWith('"')) return term.slice(1, -1).replaceAll('""', '"');
    const { row, col } = parseCellRef(term.replaceAll('$', '').toUpperCase());
    return String(rows[row + (/\$\d/.test(term) ? 0 : down)]?.[col + (term.startsWith('$') ? 0 : across)] ?? '');
  }

  return (y, x) => {
    const cell = cells?.get(`${y},${x}`);
    const { formula, origin } = shared.get(cell?.formulaSharedIndex) ?? { formula: cell?.formula, origin: [y, x] };
    if (!formula || !/\bHYPERLINK\(/i.test(formula))
      return cell?.hyperlink?.location ? undefined : cell?.hyperlink?.target || undefined;
    const [, listed, terms = listed] = TARGET.exec(formula) ?? [];
    if (!terms) return rows[y]?.[x] ? UNKNOWN_TARGET : undefined;
    const values = terms.match(new RegExp(TERM, 'gi'))!.map((term) => valueOf(term, y - origin[0]!, x - origin[1]!));
    return values.join('').trim() || undefined;
  };
}
