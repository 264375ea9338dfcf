import { ArrowLeftRight, X } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import type { Side } from '../../engine/scenario.ts';
import { useSystems } from '../environment/use-systems.ts';
import { ContainerPicker } from '../inspector/ContainerPicker.tsx';
import { EngineStatus } from '../inspector/EngineStatus.tsx';
import { RevealButton } from '../inspector/RevealButton.tsx';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { tasksOf, useEngine } from '../worker/client.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { axesOf, axisOf, type Sides } from './axes.ts';
import { ChangeChip, COLUMNS, Line } from './CompareLines.tsx';
import { SidePicker } from './SidePicker.tsx';
import type { Compared } from './tasks.ts';

const tasks = tasksOf<typeof import('./tasks.ts')>('compare');

const setSides = (compare: Sides | undefined): void => useWorkbench.getState().setView({ compare });
const isBlank = ({ settings, container }: Side): boolean => !settings && !container;

function scopeText({ compared, differing }: Compared['containers']): string {
  if (compared === 1) return differing === 1 ? 'The two sides differ.' : 'The two sides agree.';
  return `${differing.toLocaleString('en-US')} of ${counted(compared, 'container')} ${differing === 1 ? 'differs' : 'differ'}.`;
}

function Summary({ compared }: { compared: Compared }): ReactElement {
  const { counts, containers, boundaries, failures, isNarrowed } = compared;
  const screen = useEngine((state) => state.screen);
  return (
    <div className="border-b px-3 py-2 wrap-anywhere">
      <div role="status" className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {(['changed', 'added', 'removed'] as const).map(
          (change) => counts[change] > 0 && <ChangeChip key={change} change={change} count={counts[change]} />,
        )}
        <span className="text-muted">{scopeText(containers)}</span>
      </div>
      {isNarrowed && screen?.table && (
        <div className="mt-1.5 flex items-center gap-2 text-muted">
          <span className="shrink-0">With so many containers, one is compared:</span>
          <ContainerPicker containers={screen.overview.containers} chosen={screen.table.container} />
        </div>
      )}
      {failures.map((failure) => (
        <p key={failure} role="alert" className="mt-1 text-danger">
          {failure}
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

/** Two resolutions of the scenario side by side. It draws `view.compare`, so a link restores it. */
export default function ComparePanel(): ReactElement {
  const sides = useWorkbench((state) => state.scenario.view?.compare) ?? { left: {}, right: {} };
  const settings = useWorkbench((state) => state.scenario.settings);
  const overview = useEngine((state) => state.screen?.overview);
  const systems = useSystems();
  const [search, setSearch] = useState('');
  const [linksOpen, setLinksOpen] = useState(false);
  const [page, setPage] = useState(0);

  const axes = overview && systems.length > 0 ? axesOf(overview, systems, settings ?? {}) : [];
  const axis = axisOf(axes, sides);
  const isUnchosen = isBlank(sides.left) && isBlank(sides.right);
  const suggested = isUnchosen ? axes[0]?.start : undefined;
  useEffect(() => suggested && setSides(suggested), [suggested]);

  const key = JSON.stringify(sides);
  const { value, error } = useAnswer(
    () =>
      isUnchosen || !overview
        ? undefined
        : tasks.compared({ sides, search, linksOpen, page }).then((compared) => ({ ...compared, key })),
    [key, search, linksOpen, page],
  );
  const compared = value?.key === key ? value : undefined;
  const sidePicker = (hand: keyof Sides, name: string, label: string | undefined): ReactElement => (
    <SidePicker
      name={name}
      axis={axis}
      side={sides[hand]}
      label={label}
      onChange={(side) => setSides({ ...sides, [hand]: side })}
    />
  );

  return (
    <section aria-label="Compare" className="@container relative flex h-full min-w-0 flex-col bg-surface">
      <EngineStatus />
      <div className="flex flex-wrap items-center gap-2 border-b px-3 py-1.5">
        <h2 className="font-semibold">Compare</h2>
        <select
          aria-label="Compare by"
          className="field truncate @max-3xl:flex-1 @max-3xl:basis-0"
          value={axis?.id ?? ''}
          onChange={({ target }) => setSides(axes.find(({ id }) => id === target.value)?.start ?? sides)}
        >
          {!axis && <option value="">{isUnchosen ? '…' : 'two sets of settings'}</option>}
          {axes.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
        <div className="flex min-w-0 flex-1 gap-2 @max-3xl:order-last @max-3xl:basis-full">
          <SearchBox label="Search differences" className="flex-1" value={search} onSearch={setSearch} />
          <RevealButton />
        </div>
        <Button
          variant="ghost"
          icon={ArrowLeftRight}
          aria-label="Swap sides"
          onClick={() => setSides({ left: sides.right, right: sides.left })}
        />
        <Button variant="ghost" icon={X} aria-label="Close the comparison" onClick={() => setSides(undefined)} />
      </div>
      <div className={`${COLUMNS} items-center border-b border-b-line-strong py-1.5`}>
        <span className="text-xs font-medium text-muted @max-2xl:hidden">Variable</span>
        {sidePicker('left', 'Left side', compared?.labels[0])}
        {sidePicker('right', 'Right side', compared?.labels[1])}
      </div>
      {compared && <Summary compared={compared} />}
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
        <p className="p-8 text-center text-muted">{error ?? emptyText(compared)}</p>
      )}
    </section>
  );
}

function emptyText(compared: Compared | undefined): string {
  if (!compared) return 'Comparing…';
  if (compared.containers.differing > 0) return 'No difference matches.';
  return compared.containers.compared === 0
    ? 'There is no container to compare.'
    : 'Both sides give the same variables, command and args.';
}
