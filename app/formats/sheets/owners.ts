// Which row a picture belongs to. A photo under a wrong name can harm somebody, so a doubt is a problem, never a guess.
import { isDeepStrictEqual } from 'node:util';
import { HIDDEN_SIZE, type Axis, type Extent } from './axis.ts';
import type { Content, Floating } from './pictures.ts';
import type { Worksheet } from './workbook.ts';

/** Of a picture's height. About half in each of two rows says nothing. */
const MOST_OF_IT = 0.6;
/** Of a picture's height, what a steady hand still lets stray into the next row. */
const A_SLIVER = 0.1;
/** Far more rows or columns than a photo covers. */
const MOST_LINES = 500;
/** More in one row are a heap. */
const MOST_IN_A_ROW = 50;

const SQUASHED = 'A picture here has no height, as is left of a deleted or filtered row. Remove it, or show all rows.';
const ON_HIDDEN_ROW = 'A hidden row’s picture lies over another row. Show all rows, and save again.';
const STACKED = 'Its pictures lie on top of each other, so one may be somebody else’s. Remove it, or move them apart.';

export interface Placed {
  content: Content;
  x: number;
}

function lengthOf([start, end]: Extent): number {
  return end - start;
}

function overlapMuch(first: Extent, second: Extent): boolean {
  const shared = Math.min(first[1], second[1]) - Math.max(first[0], second[0]);
  return shared > Math.min(lengthOf(first), lengthOf(second)) / 2;
}

/** The first column that it half fills, or that holds half of it. */
function columnOf(columns: Axis, across: Extent): number {
  const overlaps = columns.overlaps(across, MOST_LINES).filter(([x]) => columns.sizeOf(x) > HIDDEN_SIZE);
  const found = overlaps.find(([x, length]) => 2 * length >= Math.min(lengthOf(across), columns.sizeOf(x)));
  return found?.[0] ?? columns.lineAt(across[0]);
}

/** @param headerRow counts from 0, as the keys of the result do */
export async function picturesByRow(worksheet: Worksheet, headerRow: number): Promise<Map<number, Placed[]>> {
  const { inCells, floating } = await worksheet.pictures();
  const isFilled = (y: number): boolean => worksheet.grid[y]?.some(Boolean) ?? false;
  const mergedInto = new Map<number, number>();
  for (const { startRow, endRow } of floating ? worksheet.merges : [])
    for (let y = startRow + 1; y <= Math.min(endRow, startRow + MOST_LINES) && !isFilled(y); y++)
      mergedInto.set(y, mergedInto.get(startRow) ?? startRow);

  /** No row for a logo, one for a photo, and with a problem all that it could be meant for. */
  function ownersOf(rows: Axis, { down, anchorRow }: Floating): { owners: number[]; problem?: string } {
    const height = lengthOf(down);
    if (height === 0) return { owners: [rows.lineAt(down[0])], problem: SQUASHED };
    const shares = new Map<number, number>();
    for (const [y, length] of rows.overlaps(down, MOST_LINES)) {
      const row = Math.max(headerRow, mergedInto.get(y) ?? y);
      shares.set(row, (shares.get(row) ?? 0) + length / height);
    }
    const [holder] = [...shares].find(([, share]) => share >= MOST_OF_IT) ?? [];
    const covered = [...shares].flatMap(([y, share]) =>
      share > A_SLIVER || 2 * share * height > Math.max(rows.sizeOf(y), 2 * HIDDEN_SIZE) ? y : [],
    );
    const filled = covered.filter(isFilled);
    if (holder === headerRow || rows.lineAt(down[0]) < headerRow) return { owners: [] };
    if (anchorRow !== undefined && rows.sizeOf(anchorRow) === HIDDEN_SIZE && holder !== anchorRow)
      return { owners: [...new Set([anchorRow, ...filled])], problem: ON_HIDDEN_ROW };
    if (holder !== undefined) return { owners: [holder] };
    // It starts in a row, and hangs over empty ones.
    if (filled.length <= 1 && !filled.some((y) => y !== covered[0])) return { owners: covered.slice(0, 1) };
    const problem = `A picture lies over rows ${covered[0]! + 1} to ${covered.at(-1)! + 1}, so it is unclear whose it is. Fit it into one row.`;
    return { owners: filled, problem };
  }

  const placed = inCells.map((picture): Placed & { y: number; box?: Floating } => picture);
  for (const picture of floating?.pictures ?? []) {
    const { owners, problem } = ownersOf(floating!.rows, picture);
    const x = columnOf(floating!.columns, picture.across);
    for (const y of owners) placed.push(problem ? { y, x, content: { problem } } : { y, x, ...picture, box: picture });
  }

  const byRow = Map.groupBy(
    placed.filter(({ y }) => y > headerRow),
    ({ y }) => y,
  );
  for (const pictures of byRow.values()) {
    const isStacked = ({ box, x, content }: (typeof placed)[number]): boolean =>
      pictures.some(
        (other) =>
          !isDeepStrictEqual(other.content, content) &&
          (box && other.box
            ? overlapMuch(box.across, other.box.across) && overlapMuch(box.down, other.box.down)
            : x === other.x && [content, other.content].every((each) => !('problem' in each))),
      );
    const stacked = pictures.length > MOST_IN_A_ROW ? pictures.filter(({ box }) => box) : pictures.filter(isStacked);
    for (const picture of stacked) picture.content = { problem: STACKED };
  }
  return byRow;
}
