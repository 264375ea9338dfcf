import { type RefObject, useEffect, useRef } from 'react';
import { create } from 'zustand';
import { useRowRequests } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import type { ListWindow } from '../ui/use-window.ts';
import { useEngine } from '../worker/client.ts';
import type { Rows } from '../worker/protocol.ts';
import type { CursorRows } from './tasks.ts';

/** Whether `showRow` was called and its row has yet to get the focus. It outlives the table of one container. */
const useFocusWanted = create(() => false);
useRowRequests.subscribe(() => useFocusWanted.setState(true));
useWorkbench.subscribe((now, before) => {
  if (now.loads !== before.loads) useFocusWanted.setState(false);
});

const useGrowth = create(() => 0);

/** For a part of the open row that arrives after the rest. */
export const keepOpenRowInView = (): void => useGrowth.setState((count) => count + 1);

interface Options {
  readonly table: Rows;
  readonly element: RefObject<HTMLTableElement | null>;
  readonly scroller: HTMLElement | null;
  /** For a long table, of which only a part is drawn. */
  readonly virtualizer?: ListWindow['virtualizer'];
  readonly atCursor?: CursorRows;
}

/** Keeps the open row and its account in view, gives it the focus after a fix or a jump, and follows the cursor. */
export function useRowInView({ table: { open }, element, scroller, virtualizer, atCursor }: Options): void {
  const focusWanted = useFocusWanted();
  const growth = useGrowth();
  const scenario = useWorkbench((state) => state.scenario);
  const isCurrent = useEngine((state) => state.resolved === scenario);
  /** A row that was not yet drawn when it was scrolled to, so that its height was a guess. */
  const awaited = useRef<number>(undefined);
  const drawn = (index: number | undefined, part = ''): HTMLElement | null | undefined =>
    element.current?.querySelector<HTMLElement>(`[data-index="${index}"]${part}`);

  /** Scrolls as little as will show it. scrollIntoView would also scroll the page that embeds this one. */
  function scrollTo(index: number | undefined, part = ''): void {
    if (index === undefined || !scroller) return;
    const row = drawn(index, part)?.getBoundingClientRect();
    awaited.current = row ? undefined : index;
    if (!row) {
      virtualizer?.scrollToIndex(index, { align: 'start' });
      return;
    }
    const view = scroller.getBoundingClientRect();
    const pastTop = row.top - view.top - (element.current?.tHead?.offsetHeight ?? 0);
    scroller.scrollTop += Math.min(pastTop, Math.max(0, row.bottom - view.top - scroller.clientHeight));
  }

  useEffect(() => scrollTo(open?.index), [open?.name, scroller, virtualizer, growth]);
  useEffect(() => {
    // The row that is being typed in comes before one that the typing moves.
    const typedIn = atCursor?.names ?? [];
    const isElsewhere = typedIn.length > 0 && !typedIn.includes(open?.name ?? '');
    if (!isElsewhere || !document.activeElement?.closest('[aria-label=Source]')) scrollTo(open?.index);
  }, [open?.index]);
  useEffect(() => {
    if (!useWorkbench.getState().cursor?.jumped) scrollTo(atCursor?.index, ' > tr');
  }, [atCursor?.names[0]]);
  useEffect(() => {
    if (awaited.current !== undefined && drawn(awaited.current)) scrollTo(awaited.current);
    if (!focusWanted || !isCurrent || !scroller) return;
    if (awaited.current !== open?.index) scrollTo(open?.index);
    const target = open ? drawn(open.index, ' [data-toggle]') : scroller;
    target?.focus({ preventScroll: true });
    if (target) useFocusWanted.setState(false);
  });
}
