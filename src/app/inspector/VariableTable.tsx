import { type CSSProperties, type KeyboardEvent, lazy, type ReactElement, useRef, useState } from 'react';
import type { Caveat } from '../../engine/model/caveat.ts';
import { counted } from '../../engine/model/prose.ts';
import { useTableQuery } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Deferred } from '../ui/Deferred.tsx';
import type { ListWindow } from '../ui/use-window.ts';
import { PAGE_SIZE, type Table, type TableLine, type ValuesTable } from '../worker/protocol.ts';
import { nameOf } from '../worker/table-lines.ts';
import { TableHead } from './TableHead.tsx';
import { useCursorRows } from './use-cursor-rows.ts';
import { useRowInView } from './use-row-in-view.ts';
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
  readonly rowIndex: number;
  /** Whether the open row is one of the links, which keeps them unfolded. */
  readonly holdsOpenRow: boolean;
}

function LinksRow({ line: { count, open }, rowIndex, holdsOpenRow }: LinksProps): ReactElement {
  function handleClick(): void {
    useTableQuery.setState({ linksOpen: !open });
    if (holdsOpenRow) useWorkbench.getState().setView({ row: undefined });
  }
  return (
    <tr aria-rowindex={rowIndex}>
      <td colSpan={5}>
        <button
          type="button"
          data-toggle
          aria-expanded={open}
          className="flex w-full gap-1 p-2 text-left text-muted hover:text-ink"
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

interface Props {
  readonly table: Table | ValuesTable;
  readonly scroller: HTMLElement | null;
}

/** A short table is drawn whole, for find-in-page and screen readers. Of a long one, only the rows in view are. */
export function VariableTable({ table, scroller }: Props): ReactElement {
  const { columns, lines } = table;
  const ofContainer = 'container' in table;
  const openIndex = table.open?.index;
  const openRow = useWorkbench((state) => state.scenario.view?.row);
  const element = useRef<HTMLTableElement>(null);
  const [inView, setInView] = useState<ListWindow>();
  const long = lines.total > PAGE_SIZE;
  const whole = lines.items.slice(0, PAGE_SIZE).map((_, index) => ({ index: lines.start + index, size: 0 }));
  const { virtualizer, items, above, below } =
    long && inView ? inView : { virtualizer: undefined, items: whole, above: 0, below: 0 };
  const caveatsOn = (name = ''): Caveat[] =>
    (ofContainer && table.container.caveats?.filter(({ variables }) => variables?.includes(name))) || [];
  const atCursor = useCursorRows();
  useRowInView({ table, element, scroller, virtualizer, atCursor });

  return (
    <>
      <table
        ref={element}
        aria-label={ofContainer ? `Variables of ${table.container.container}` : `Values of ${table.release.name}`}
        aria-rowcount={lines.total + 1 + Number(openIndex !== undefined)}
        style={{ '--longest-name': table.longestName, '--layers': columns.length } as CSSProperties}
        className={`variables ${ofContainer ? '' : 'values'} ${ofContainer && table.stale ? 'saturate-0' : ''}`}
      >
        <TableHead noun={ofContainer ? 'Variable' : 'Key'} columns={columns} />
        <Spacer height={above} />
        {items.map(({ index, size }) => {
          const line = lines.items[index - lines.start];
          if (!line) return <Spacer key={index} height={size} />;
          const name = nameOf(line);
          const rowIndex = index + 2 + Number(index > (openIndex ?? index));
          return (
            <tbody
              key={name === undefined ? 'links' : `variable ${name}`}
              ref={virtualizer?.measureElement}
              data-index={index}
              aria-current={name !== undefined && atCursor?.names.includes(name) ? 'location' : undefined}
              onKeyDown={handleKeyDown}
            >
              {line.type === 'links' ? (
                <LinksRow line={line} rowIndex={rowIndex} holdsOpenRow={(openIndex ?? 0) > index} />
              ) : (
                <VariableRow
                  line={line}
                  layers={columns}
                  opened={name === openRow ? { chain: table.chain, caveats: caveatsOn(name) } : undefined}
                  rowIndex={rowIndex}
                />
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
