import { Layers } from 'lucide-react';
import { type CSSProperties, lazy, type ReactElement, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { useTableQuery } from '../state/table-query.ts';
import { Button } from '../ui/Button.tsx';
import { Deferred } from '../ui/Deferred.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { useWidth } from '../ui/use-width.ts';
import type { Screen, Table } from '../worker/protocol.ts';
import { ContainerDetails } from './ContainerDetails.tsx';
import { columnWidths } from './column-widths.ts';
import { FindingItem } from './FindingItem.tsx';
import { RevealButton } from './RevealButton.tsx';
import { VariableTable } from './VariableTable.tsx';

const WhyNot = lazy(() => import('./WhyNot.tsx'));

function Toolbar({ table }: { table: Table }): ReactElement {
  const { filter, conflictsOnly } = useTableQuery();
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function handleKeyDown(event: KeyboardEvent): void {
      const typing =
        event.target instanceof Element &&
        event.target.closest('input, textarea, select, .monaco-editor, [role=dialog]');
      if (event.key !== '/' || typing) return;
      event.preventDefault();
      box.current?.focus();
    }
    addEventListener('keydown', handleKeyDown);
    return () => removeEventListener('keydown', handleKeyDown);
  }, []);
  return (
    <div className="flex items-center gap-2 border-b px-3 py-2">
      <SearchBox
        ref={box}
        label="Filter, or ask for a name"
        aria-keyshortcuts="/"
        className="flex-1"
        value={filter}
        onSearch={(text) => useTableQuery.setState({ filter: text })}
      />
      <Button
        icon={Layers}
        aria-pressed={conflictsOnly}
        onClick={() => useTableQuery.setState({ conflictsOnly: !conflictsOnly })}
      >
        <span className="@max-xl:sr-only">Conflicts only</span>{' '}
        <span className="font-normal">{table.container.counts.conflicts}</span>
      </Button>
      <RevealButton />
    </div>
  );
}

function NoContainer(): ReactElement {
  return (
    <div className="mx-auto max-w-md px-6 py-14 text-center text-muted">
      <h2 className="text-base font-semibold text-ink">No container yet</h2>
      <p className="mt-1">
        Paste a workload with its ConfigMaps, Secrets and Services, or drop files or a kustomize folder. The output of{' '}
        <code className="text-ink">helm template</code> or <code className="text-ink">kubectl get -o yaml</code> works
        as it is, and so does a bare <code className="text-ink">env:</code> list.
      </p>
      <p className="mt-2">Nothing leaves your browser.</p>
    </div>
  );
}

interface Props {
  readonly screen: Screen;
  readonly onShowFindings: () => void;
}

/** The chosen container: its findings, its table and what stands beneath, in one scroller. */
export function TablePanel({ screen: { table, findings }, onShowFindings }: Props): ReactElement {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const filter = useTableQuery((state) => state.filter.trim());
  // Notes would push the table down, so they come to the front only where there is no table.
  const shown = filter && table ? [] : findings.items.filter(({ severity }) => severity !== 'info' || !table);
  const room = useWidth(scroller);
  const widths = table && columnWidths(table, room);
  // Where the layers do not all fit, the strongest are the ones to see.
  useLayoutEffect(() => {
    scroller?.scrollTo({ left: scroller.scrollWidth });
  }, [scroller, table?.columns.length, room]);
  const more = findings.total - shown.length;
  return (
    <>
      {table && <Toolbar table={table} />}
      <div
        key={table?.container.id}
        ref={setScroller}
        style={widths && { scrollPaddingLeft: `${widths.pinned}rem` }}
        onScroll={({ currentTarget }) => currentTarget.toggleAttribute('data-scrolled', currentTarget.scrollLeft > 0)}
        className="@container relative min-h-0 flex-auto scroll-pt-16 overflow-auto"
      >
        <div
          className={table && 'sheet'}
          style={widths && ({ '--name': `${widths.name}rem`, '--least': `${widths.least}rem` } as CSSProperties)}
        >
          <section aria-label="Findings for this container" className="pinned">
            {shown.map((finding) => (
              <FindingItem key={`${finding.file}:${finding.line} ${finding.message}`} finding={finding} />
            ))}
            {more > 0 && !filter && (
              <button
                type="button"
                className="block w-full border-b py-1 pl-8.5 text-left text-xs text-muted hover:text-ink"
                onClick={onShowFindings}
              >
                Show {counted(more, shown.length > 0 ? 'more finding' : 'note')}
              </button>
            )}
            {table?.stale && (
              <p className="border-b px-3 py-1.5 text-muted">This is the table from before the error.</p>
            )}
          </section>
          {table && widths ? (
            <>
              {/* Until the width is known the table is laid out wrongly, and scrolling to a row would miss. */}
              <VariableTable
                table={table}
                layerWidths={widths.layers}
                scroller={Number.isFinite(room) ? scroller : null}
              />
              {table.lines.total === 0 && !table.asked && (
                <p className="pinned border-b p-4 text-center text-muted">
                  {filter ? 'No variable matches.' : 'Nothing to show.'}
                </p>
              )}
              <Deferred>{table.asked && <WhyNot name={table.asked} />}</Deferred>
              <ContainerDetails container={table.container} />
            </>
          ) : (
            <NoContainer />
          )}
        </div>
      </div>
    </>
  );
}
