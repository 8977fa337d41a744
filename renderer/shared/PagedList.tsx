import { useElementSize, useMergedRef } from '@mantine/hooks';
import { useQueries, type UseQueryOptions } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type HTMLAttributes, type ReactNode } from 'react';
import type { Page } from '../../app/contract/index.ts';

const PAGE = 50;
/** Chromium lays out nothing much taller, in device pixels. */
const TALLEST = 32e6;

/** The page that holds a position. */
export function pageAround(index: number): Page {
  return { offset: index - (index % PAGE), limit: PAGE };
}

interface Props<Item> extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
  count: number;
  rowHeight: number;
  /** Makes it a grid, with as many cells a row as fit. */
  cellWidth?: number;
  /** A position to keep in view. */
  reveal?: number;
  page: (page: Page) => UseQueryOptions<Item[], Error, Item[], any>;
  children: (item: Item, index: number) => ReactNode;
}

/** A long list, of which only what is in view is fetched and drawn. */
export function PagedList<Item>({
  count,
  rowHeight,
  cellWidth,
  reveal,
  page,
  autoFocus,
  children,
  ...rest
}: Props<Item>) {
  const scroller = useRef<HTMLDivElement>(null);
  const size = useElementSize();
  const columns = cellWidth ? Math.max(1, Math.floor(size.width / cellWidth)) : 1;
  const rows = Math.min(Math.ceil(count / columns), Math.floor(TALLEST / devicePixelRatio / rowHeight));
  const virtualizer = useVirtualizer({
    count: rows,
    estimateSize: () => rowHeight,
    getScrollElement: () => scroller.current,
    overscan: 3,
  });
  useEffect(() => {
    if (reveal !== undefined) virtualizer.scrollToIndex(Math.floor(reveal / columns));
  }, [virtualizer, reveal, columns]);

  useEffect(() => {
    if (autoFocus) scroller.current?.focus();
  }, [autoFocus]);

  const visible = virtualizer
    .getVirtualItems()
    .flatMap((row) => Array.from({ length: columns }, (_, column) => row.index * columns + column))
    .filter((index) => index < count);
  const offsets = [...new Set(visible.map((index) => pageAround(index).offset))];
  const pages = useQueries({ queries: offsets.map((offset) => page(pageAround(offset))) });

  return (
    <div className="scroll" tabIndex={0} ref={useMergedRef(scroller, size.ref)} {...rest}>
      <div style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
        {visible.map((index) => {
          const item = pages[offsets.indexOf(pageAround(index).offset)]?.data?.[index % PAGE];
          const top = Math.floor(index / columns) * rowHeight;
          const left = (index % columns) * (cellWidth ?? 0);
          return (
            <div key={index} style={{ position: 'absolute', top, left, width: cellWidth ?? '100%', height: rowHeight }}>
              {item && children(item, index)}
            </div>
          );
        })}
      </div>
      {rows * columns < count && (
        <p>
          Only the first {(rows * columns).toLocaleString('en')} fit in this view. Searches and exports cover them all.
        </p>
      )}
    </div>
  );
}
