import { type ComponentProps, type ReactElement, type ReactNode, useEffect, useState } from 'react';
import type { Slice } from '../worker/protocol.ts';
import { useWindow } from './use-window.ts';

interface Props<Item> extends Omit<ComponentProps<'div'>, 'children'> {
  readonly slice: Slice<Item>;
  /** The usual height of an item, in pixels. */
  readonly estimate: number;
  /** An index to keep in view. */
  readonly active?: number;
  readonly onPage?: (page: number) => void;
  readonly children: (item: Item, index: number) => ReactNode;
}

export const whole = <Item,>(items: readonly Item[]): Slice<Item> => ({ total: items.length, start: 0, items });

/** A scrolling list that draws only what is in view. */
export function VirtualList<Item>(props: Props<Item>): ReactElement {
  const { slice, estimate, active, onPage, children, className = '', ...rest } = props;
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const { virtualizer, items, above, below } = useWindow({ count: slice.total, scroller, estimate, onPage });
  useEffect(() => {
    if (scroller && active !== undefined && active >= 0) virtualizer.scrollToIndex(active);
  }, [active, scroller, virtualizer]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to be reachable by keyboard.
    <div ref={setScroller} tabIndex={0} className={`relative min-h-0 overflow-auto ${className}`} {...rest}>
      <div style={{ paddingTop: above, paddingBottom: below }}>
        {items.map(({ index, size }) => {
          const item = slice.items[index - slice.start];
          return item === undefined ? (
            <div key={`awaited ${index}`} style={{ height: size }} />
          ) : (
            <div key={index} data-index={index} ref={virtualizer.measureElement}>
              {children(item, index)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
