import { type KeyboardEvent, type ReactElement, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { useRowRequests, useTableQuery } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { useWindow } from '../ui/use-window.ts';
import type { Table, TableLine } from '../worker/protocol.ts';
import { nameOf } from '../worker/table-lines.ts';
import { useCursorRows } from './use-cursor-rows.ts';
import { Chevron, VariableRow } from './VariableRow.tsx';

const STEPS = new Map<string, 'nextElementSibling' | 'previousElementSibling'>([
  ['ArrowDown', 'nextElementSibling'],
  ['ArrowUp', 'previousElementSibling'],
] as const);

const handlePage = (page: number): void => {
  if (page !== useTableQuery.getState().page) useTableQuery.setState({ page });
};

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

export function VariableTable({ table, scroller }: { table: Table; scroller: HTMLElement | null }): ReactElement {
  const { container, lines } = table;
  const openIndex = table.open?.index;
  const { layers } = container;
  const openRow = useWorkbench((state) => state.scenario.view?.row);
  const element = useRef<HTMLTableElement>(null);
  const [margin, setMargin] = useState(0);
  const [header, setHeader] = useState(0);
  useLayoutEffect(() => {
    const height = element.current?.tHead?.offsetHeight ?? 0;
    setHeader(height);
    setMargin((element.current?.offsetTop ?? 0) + height);
  });
  const { virtualizer, items, above, below } = useWindow({
    count: lines.total,
    scroller,
    estimate: 36,
    margin,
    header,
    onPage: handlePage,
  });
  const requests = useRowRequests();
  const atCursor = useCursorRows();

  // Typing may move a row, and the table should not chase it: only a new row or cursor scrolls.
  useEffect(() => {
    if (openIndex !== undefined) virtualizer.scrollToIndex(openIndex);
  }, [table.open?.name, scroller, requests]);
  useEffect(() => {
    if (atCursor?.index !== undefined && !useWorkbench.getState().cursor?.jumped)
      virtualizer.scrollToIndex(atCursor.index);
  }, [atCursor?.names[0]]);

  return (
    <table
      ref={element}
      aria-label={`Variables of ${container.container}`}
      aria-rowcount={lines.total + 2 + Number(openIndex !== undefined)}
      className={`variables ${table.stale ? 'saturate-0' : ''}`}
    >
      <colgroup>
        <col className="w-(--name)" />
        <col className="w-(--value)" />
      </colgroup>
      <thead>
        <tr aria-rowindex={1}>
          <th scope="col" rowSpan={2} className="name-cell pl-6.5!">
            Variable
          </th>
          <th scope="col" rowSpan={2} className="value-cell">
            Value
          </th>
          {layers.length > 0 && (
            <td colSpan={layers.length} className="px-3 pt-1.5">
              {layers.length > 1 && (
                <span className="flex items-center gap-2 text-[0.6875rem] whitespace-nowrap text-muted">
                  lowest precedence
                  <span className="precedence-arrow" />
                  highest
                </span>
              )}
            </td>
          )}
        </tr>
        <tr aria-rowindex={2}>
          {layers.map(({ id, title, detail }) => (
            <th key={id} scope="col" title={detail ? `${title}: ${detail}` : title} className="align-top!">
              <span className="line-clamp-2 wrap-anywhere">{title}</span>{' '}
              <span className="line-clamp-2 font-normal wrap-anywhere text-muted">{detail}</span>
            </th>
          ))}
        </tr>
      </thead>
      <Spacer height={above} />
      {items.map(({ index, size }) => {
        const line = lines.items[index - lines.start];
        if (!line) return <Spacer key={index} height={size} />;
        const name = nameOf(line);
        const rowIndex = index + 3 + Number(index > (openIndex ?? index));
        return (
          <tbody
            key={name === undefined ? 'links' : `variable ${name}`}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-current={name !== undefined && atCursor?.names.includes(name) ? 'location' : undefined}
            onKeyDown={handleKeyDown}
          >
            {line.type === 'links' ? (
              <LinksRow
                line={line}
                columns={layers.length + 2}
                rowIndex={rowIndex}
                holdsOpenRow={(openIndex ?? 0) > index}
              />
            ) : (
              <VariableRow line={line} layers={layers} open={name === openRow} rowIndex={rowIndex} />
            )}
          </tbody>
        );
      })}
      <Spacer height={below} />
    </table>
  );
}
