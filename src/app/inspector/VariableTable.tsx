import { type KeyboardEvent, lazy, type ReactElement, useEffect, useRef, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { useRowRequests, useTableQuery } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Deferred } from '../ui/Deferred.tsx';
import type { ListWindow } from '../ui/use-window.ts';
import { PAGE_SIZE, type Table, type TableLine } from '../worker/protocol.ts';
import { nameOf } from '../worker/table-lines.ts';
import { TableHead } from './TableHead.tsx';
import { useCursorRows } from './use-cursor-rows.ts';
import { Chevron, VariableRow } from './VariableRow.tsx';

const RowWindow = lazy(() => import('./RowWindow.tsx'));

const STEPS = new Map<string, 'nextElementSibling' | 'previousElementSibling'>([
  ['ArrowDown', 'nextElementSibling'],
  ['ArrowUp', 'previousElementSibling'],
] as const);

/** Up and Down go from row to row. */
function handleKeyDown(event: KeyboardEvent<HTMLTableSectionElement>): void {
  const step = STEPS.get(event.key);
  const next = step ? event.currentTarget[step] : null;
  const toggle = next?.querySelector<HTMLElement>('[data-toggle]');
  if (!toggle) return;
  event.preventDefault();
  toggle.focus();
}

interface LinksProps {
  readonly line: Extract<TableLine, { type: 'links' }>;
  readonly columns: number;
  readonly rowIndex: number;
  /** Whether the open row is one of the links, which keeps them unfolded. */
  readonly holdsOpenRow: boolean;
}

function LinksRow({ line: { count, open }, columns, rowIndex, holdsOpenRow }: LinksProps): ReactElement {
  function handleClick(): void {
    useTableQuery.setState({ linksOpen: !open });
    if (holdsOpenRow) useWorkbench.getState().setView({ row: undefined });
  }
  return (
    <tr aria-rowindex={rowIndex}>
      <td colSpan={columns} className="wide-cell">
        <button
          type="button"
          data-toggle
          aria-expanded={open}
          className="pinned flex gap-1 p-2 text-left text-muted hover:text-ink"
          onClick={handleClick}
        >
          <Chevron open={open} />
          {counted(count, 'more variable')} from Services, none in conflict
        </button>
      </td>
    </tr>
  );
}

function Spacer({ height }: { height: number }): ReactElement | null {
  if (height <= 0) return null;
  return (
    <tbody aria-hidden="true">
      <tr style={{ height }} />
    </tbody>
  );
}

/** Scrolls as little as will show a row. scrollIntoView would also scroll the page that embeds this one. */
function reveal(table: HTMLTableElement | null, selector: string, scroller: HTMLElement | null): boolean {
  const row = table?.querySelector(selector)?.getBoundingClientRect();
  if (!row || !scroller) return false;
  const view = scroller.getBoundingClientRect();
  const pastTop = row.top - view.top - (table?.tHead?.offsetHeight ?? 0);
  scroller.scrollTop += Math.min(pastTop, Math.max(0, row.bottom - view.top - scroller.clientHeight));
  return true;
}

interface Props {
  readonly table: Table;
  readonly layerWidths: readonly number[];
  readonly scroller: HTMLElement | null;
}

/** A short table is drawn whole, for find-in-page and screen readers. Of a long one, only the rows in view are. */
export function VariableTable({ table, layerWidths, scroller }: Props): ReactElement {
  const { container, columns, lines } = table;
  const openIndex = table.open?.index;
  const openRow = useWorkbench((state) => state.scenario.view?.row);
  const element = useRef<HTMLTableElement>(null);
  const [inView, setInView] = useState<ListWindow>();
  const long = lines.total > PAGE_SIZE;
  const whole = lines.items.slice(0, PAGE_SIZE).map((_, index) => ({ index: lines.start + index, size: 0 }));
  const { virtualizer, items, above, below } =
    long && inView ? inView : { virtualizer: undefined, items: whole, above: 0, below: 0 };
  const requests = useRowRequests();
  const atCursor = useCursorRows();

  const [atFirst] = useState({ row: table.open?.name, requests });

  function scrollTo(index: number | undefined, withAccount = false): void {
    if (
      index === undefined ||
      reveal(element.current, `[data-index="${index}"]${withAccount ? '' : ' > tr'}`, scroller)
    )
      return;
    virtualizer?.scrollToIndex(index, { align: 'start' });
  }
  // The account of a row that is open from the start does not scroll the warnings away.
  const askedFor = atFirst.row !== table.open?.name || atFirst.requests !== requests;
  // Typing may move a row, and the table should not chase it: only a new row or cursor scrolls.
  useEffect(() => scrollTo(openIndex, askedFor), [table.open?.name, scroller, requests, virtualizer]);
  useEffect(() => {
    if (!useWorkbench.getState().cursor?.jumped) scrollTo(atCursor?.index);
  }, [atCursor?.names[0]]);

  return (
    <>
      <table
        ref={element}
        aria-label={`Variables of ${container.container}`}
        aria-rowcount={lines.total + 2 + Number(openIndex !== undefined)}
        className={`variables ${table.stale ? 'saturate-0' : ''}`}
      >
        <TableHead columns={columns} widths={layerWidths} />
        <Spacer height={above} />
        {items.map(({ index, size }) => {
          const line = lines.items[index - lines.start];
          if (!line) return <Spacer key={index} height={size} />;
          const name = nameOf(line);
          const rowIndex = index + 3 + Number(index > (openIndex ?? index));
          return (
            <tbody
              key={name === undefined ? 'links' : `variable ${name}`}
              ref={virtualizer?.measureElement}
              data-index={index}
              aria-current={name !== undefined && atCursor?.names.includes(name) ? 'location' : undefined}
              onKeyDown={handleKeyDown}
            >
              {line.type === 'links' ? (
                <LinksRow
                  line={line}
                  columns={columns.length + 2}
                  rowIndex={rowIndex}
                  holdsOpenRow={(openIndex ?? 0) > index}
                />
              ) : (
                <VariableRow line={line} layers={columns} open={name === openRow} rowIndex={rowIndex} />
              )}
            </tbody>
          );
        })}
        <Spacer height={below} />
      </table>
      <Deferred>
        {long && <RowWindow count={lines.total} scroller={scroller} table={element} onChange={setInView} />}
      </Deferred>
    </>
  );
}
