import { lazy, type ReactElement, useState } from 'react';
import type { Finding } from '../../engine/model/finding.ts';
import { counted } from '../../engine/model/prose.ts';
import { useTableQuery } from '../state/table-query.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { isSameLine } from '../ui/places.ts';
import { useMedia } from '../ui/use-media.ts';
import type { Screen } from '../worker/protocol.ts';
import { Caveats } from './Caveats.tsx';
import { ContainerDetails } from './ContainerDetails.tsx';
import { FindingItem } from './FindingItem.tsx';
import { LayerFilter, Toolbar } from './Toolbar.tsx';
import { VariableTable } from './VariableTable.tsx';

const WhyNot = lazy(() => import('./WhyNot.tsx'));
const ReleaseNotice = lazy(() => import('./ReleaseNotice.tsx'));

function NoContainer({ isUnknown }: { isUnknown: boolean }): ReactElement {
  return (
    <div className="mx-auto max-w-md px-6 py-14 text-center text-muted">
      <h2 className="text-base font-semibold text-ink">
        {isUnknown ? 'The containers are not known' : 'No container yet'}
      </h2>
      {isUnknown ? (
        <p className="mt-1">There is none in what could be read, but what is named above may make some.</p>
      ) : (
        <>
          <p className="mt-1">
            Paste a workload with its ConfigMaps, Secrets and Services, or drop a kustomize folder, a Helm chart, or a
            Flux or Argo CD repository. The output of <code className="text-ink">kubectl get -o yaml</code> works as it
            is, and so does a bare <code className="text-ink">env:</code> list.
          </p>
          <p className="mt-2">Nothing leaves your browser.</p>
        </>
      )}
    </div>
  );
}

interface Props {
  readonly screen: Screen;
  /** For an embed, where a second finding would push the rows out of the frame. */
  readonly compact: boolean;
  readonly onShow: (tab: 'findings' | 'caveats') => void;
}

/** The findings and caveats that stand above the rows: as few as will do, and all where there are no rows. */
function Notices({ screen: { table, values, findings, caveats }, compact, onShow }: Props): ReactElement {
  const filter = useTableQuery((state) => state.filter.trim());
  const isNarrow = useMedia('(width < 40rem)');
  const hasRows = Boolean(table ?? values);
  // Notes would push the table down. Warnings give way to a search, but not to "why not?", which they may answer.
  const isShown = ({ severity }: Finding): boolean =>
    !hasRows || severity === 'error' || (severity === 'warning' && (!filter || table?.asked !== undefined));
  const shown = findings.items.filter(isShown).slice(0, (compact || isNarrow) && hasRows ? 1 : undefined);
  const more = findings.total - shown.length;
  // A finding on the same line has said it already, and "why not?" has caveats of its own.
  const unsaid = caveats.items.filter((caveat) => !caveat.file || !shown.some((each) => isSameLine(each, caveat)));
  const drawn = table?.asked ? [] : unsaid.slice(0, hasRows ? 1 : undefined);
  return (
    <>
      <section aria-label="Findings for this container">
        {shown.map((finding) => (
          <FindingItem key={`${finding.file}:${finding.line} ${finding.message}`} finding={finding} />
        ))}
        {more > 0 && !filter && (
          <button
            type="button"
            className="block w-full border-b py-1 pl-8.5 text-left text-xs text-muted hover:text-ink"
            onClick={() => onShow('findings')}
          >
            Show {counted(more, shown.length > 0 ? 'more finding' : 'note')}
          </button>
        )}
        {table?.stale && <p className="border-b px-3 py-1.5 text-muted">This is the table from before the error.</p>}
      </section>
      <Caveats
        shown={drawn}
        more={caveats.total - caveats.items.length + unsaid.length - drawn.length}
        onShowAll={() => onShow('caveats')}
      />
    </>
  );
}

/** The chosen container or release: its findings, its table and what stands beneath, in one scroller. */
export function TablePanel(props: Props): ReactElement {
  const { table, values, overview } = props.screen;
  const rows = table ?? values;
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const isFiltered = useTableQuery((state) => state.filter.trim() !== '');
  const noMatch = values
    ? 'No key matches. The chart may still set such a variable by itself.'
    : 'No variable matches.';
  return (
    <>
      {rows && <Toolbar table={rows} />}
      {rows && <LayerFilter table={rows} />}
      <div
        key={overview.chosen}
        ref={setScroller}
        tabIndex={-1}
        className="sheet @container relative min-h-0 flex-auto scroll-pt-8 overflow-y-auto outline-none"
      >
        <Deferred>{values && <ReleaseNotice release={values.release} isBrief={isFiltered} />}</Deferred>
        <Notices {...props} />
        <Deferred>{table?.asked && <WhyNot name={table.asked} />}</Deferred>
        {rows ? (
          <VariableTable table={rows} scroller={scroller} />
        ) : (
          <NoContainer isUnknown={overview.caveats > 0 || overview.failed} />
        )}
        {rows?.lines.total === 0 && !table?.asked && (
          <p className="border-b p-4 text-center text-muted">{isFiltered ? noMatch : 'Nothing to show.'}</p>
        )}
        {table && <ContainerDetails container={table.container} />}
      </div>
    </>
  );
}
