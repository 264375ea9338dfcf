import { type ReactElement, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { ContainerPicker } from '../inspector/ContainerPicker.tsx';
import { useWorkbench } from '../state/workbench.ts';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { useEngine } from '../worker/client.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { isSinceOpened, type Sides } from './axes.ts';
import { CompareCaveats } from './CompareCaveats.tsx';
import { Line, VerdictChip } from './CompareLines.tsx';
import { compareTasks } from './compare-tasks.ts';
import type { Compared } from './lines.ts';
import { earlierOf, useOpened } from './opened.ts';

function Summary({ compared }: { compared: Compared }): ReactElement {
  const { counts, summary, boundaries, failures, isNarrowed } = compared;
  const screen = useEngine((state) => state.screen);
  return (
    <div className="border-b px-3 py-2 wrap-anywhere">
      <div role="status" className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {(['changed', 'added', 'removed', 'unsure'] as const).map(
          (verdict) => counts[verdict] > 0 && <VerdictChip key={verdict} verdict={verdict} count={counts[verdict]} />,
        )}
        <span className="text-muted">{summary}</span>
      </div>
      {isNarrowed && screen?.table && (
        <div className="mt-1.5 flex items-center gap-2 text-muted">
          <span className="shrink-0">With so many containers, one is compared:</span>
          <ContainerPicker containers={screen.overview.containers} chosen={screen.table.container} />
        </div>
      )}
      {failures.map((failure, at) => (
        <p key={at} role="alert" className="mt-1 text-danger">
          {failure.message} <PlaceLink at={failure} />
        </p>
      ))}
      {boundaries.length > 0 && (
        <details className="mt-1 text-muted" open={boundaries.length <= 2}>
          <summary>{counted(boundaries.length, 'change')} between these releases</summary>
          <ul className="mt-1 list-disc pl-5">
            {boundaries.map((boundary) => (
              <li key={boundary}>{boundary}</li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

interface Props {
  /** Undefined until they are chosen. */
  readonly sides: Sides | undefined;
  readonly search: string;
  /** Draws the heads of the two columns. */
  readonly children: (labels: Compared['labels'] | undefined) => ReactElement;
}

/** What differs between two sides, container by container. */
export function Differences({ sides, search, children }: Props): ReactElement {
  const opened = useOpened();
  const [linksOpen, setLinksOpen] = useState(false);
  const [page, setPage] = useState(0);
  const key = JSON.stringify(sides);
  const { value, error } = useAnswer(() => {
    if (!sides) return undefined;
    const earlier = isSinceOpened(sides) ? earlierOf(opened, useWorkbench.getState().scenario) : undefined;
    return compareTasks
      .compared({ sides, earlier, search, linksOpen, page })
      .then((compared) => ({ ...compared, key }));
  }, [key, opened, search, linksOpen, page]);
  const compared = value?.key === key ? value : undefined;
  return (
    <>
      {children(compared?.labels)}
      {compared && <Summary compared={compared} />}
      <CompareCaveats caveats={compared?.caveats ?? []} />
      {compared && compared.lines.total > 0 ? (
        <VirtualList
          key={key + search}
          role="region"
          aria-label="Differences"
          slice={compared.lines}
          estimate={90}
          onPage={setPage}
          className="flex-auto"
        >
          {(line) => (
            <Line
              line={line}
              labels={compared.labels}
              linksOpen={linksOpen}
              onToggleLinks={() => setLinksOpen(!linksOpen)}
            />
          )}
        </VirtualList>
      ) : (
        <p className="p-8 text-center text-muted">
          {error ?? (compared ? (search.trim() ? 'No difference matches.' : compared.empty) : 'Comparing…')}
        </p>
      )}
    </>
  );
}
