import { useVirtualizer, type VirtualItem, type Virtualizer } from '@tanstack/react-virtual';
import { useEffect } from 'react';
import { PAGE_SIZE } from '../worker/protocol.ts';

interface Options {
  readonly count: number;
  readonly scroller: HTMLElement | null;
  readonly estimate: number;
  /** The height of what stands above the list in the same scroller. */
  readonly margin?: number;
  /** The height of a heading that sticks over the list. */
  readonly header?: number;
  /** Told which page of the list is at the top. */
  readonly onPage?: (page: number) => void;
}

export interface ListWindow {
  readonly virtualizer: Virtualizer<HTMLElement, Element>;
  readonly items: readonly VirtualItem[];
  /** The heights of the items that are not drawn. */
  readonly above: number;
  readonly below: number;
}

/** The items of a long list that are in or near view. A short list is drawn whole, for find-in-page and screen readers. */
export function useWindow({ count, scroller, estimate, margin = 0, header = 0, onPage }: Options): ListWindow {
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller,
    estimateSize: () => estimate,
    scrollMargin: margin,
    scrollPaddingStart: header,
    overscan: count <= PAGE_SIZE ? PAGE_SIZE : 6,
    initialRect: { width: 0, height: 600 },
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const page = Math.floor((items[0]?.index ?? 0) / PAGE_SIZE);
  useEffect(() => onPage?.(page), [page, onPage]);
  const above = (items[0]?.start ?? margin) - margin;
  const below = virtualizer.getTotalSize() - ((items.at(-1)?.end ?? margin) - margin);
  return { virtualizer, items, above, below };
}
