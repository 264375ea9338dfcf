import { Layers } from 'lucide-react';
import { lazy, type ReactElement, useEffect, useRef, useState } from 'react';
import type { Finding } from '../../engine/model/finding.ts';
import { counted } from '../../engine/model/prose.ts';
import { useTableQuery } from '../state/table-query.ts';
import { Button } from '../ui/Button.tsx';
import { Deferred } from '../ui/Deferred.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { useMedia } from '../ui/use-media.ts';
import type { Screen, Table } from '../worker/protocol.ts';
import { ContainerDetails } from './ContainerDetails.tsx';
import { FindingItem } from './FindingItem.tsx';
import { layerName } from './LayerMarks.tsx';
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
  /** For an embed, where a second finding would push the rows out of the frame. */
  readonly compact: boolean;
  readonly onShowFindings: () => void;
}

function LayerFilter({ table }: { table: Table }): ReactElement | undefined {
  const layer = useTableQuery((state) => table.columns.find(({ id }) => id === state.layer));
  return (
    layer && (
      <p className="flex items-center gap-2 border-b bg-accent-soft px-3 py-1 text-xs">
        <span className="min-w-0 flex-1 wrap-anywhere">
          Only the rows of <span className="font-semibold">{layerName(layer)}</span>
        </span>
        <Button small onClick={() => useTableQuery.setState({ layer: undefined })}>
          Show all
        </Button>
      </p>
    )
  );
}

/** The chosen container: its findings, its table and what stands beneath, in one scroller. */
export function TablePanel({ screen: { table, findings }, compact, onShowFindings }: Props): ReactElement {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const filter = useTableQuery((state) => state.filter.trim());
  const isNarrow = useMedia('(width < 40rem)');
  // Notes would push the table down, so they come to the front only where there is no table. Warnings give way to a
  // search, but not to "why not?", which they may answer.
  const isShown = ({ severity }: Finding): boolean =>
    !table || severity === 'error' || (severity === 'warning' && (!filter || table.asked !== undefined));
  const shown = findings.items.filter(isShown).slice(0, (compact || isNarrow) && table ? 1 : undefined);
  const more = findings.total - shown.length;
  return (
    <>
      {table && <Toolbar table={table} />}
      {table && <LayerFilter table={table} />}
      <div
        key={table?.container.id}
        ref={setScroller}
        tabIndex={-1}
        className="sheet @container relative min-h-0 flex-auto scroll-pt-8 overflow-y-auto outline-none"
      >
        <section aria-label="Findings for this container">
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
          {table?.stale && <p className="border-b px-3 py-1.5 text-muted">This is the table from before the error.</p>}
        </section>
        {table ? (
          <>
            <Deferred>{table.asked && <WhyNot name={table.asked} />}</Deferred>
            <VariableTable table={table} scroller={scroller} />
            {table.lines.total === 0 && !table.asked && (
              <p className="border-b p-4 text-center text-muted">
                {filter ? 'No variable matches.' : 'Nothing to show.'}
              </p>
            )}
            <ContainerDetails container={table.container} />
          </>
        ) : (
          <NoContainer />
        )}
      </div>
    </>
  );
}
