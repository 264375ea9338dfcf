import { type KeyboardEvent, lazy, type ReactElement, useEffect, useId, useState } from 'react';
import { useRowRequests } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { useEngine } from '../worker/client.ts';
import type { Screen } from '../worker/protocol.ts';
import { Caveats } from './Caveats.tsx';
import { ContainerPicker } from './ContainerPicker.tsx';
import { EngineStatus } from './EngineStatus.tsx';
import { StatusChip } from './StatusChip.tsx';
import { TablePanel } from './TablePanel.tsx';

const ListPanel = lazy(() => import('./ListPanel.tsx'));
const RealityPanel = lazy(() => import('../reality/RealityPanel.tsx'));
const BuildBar = lazy(() => import('../environment/BuildBar.tsx'));

type TabId = 'variables' | 'findings' | 'caveats' | 'references' | 'manifests' | 'pod';

interface Tab {
  readonly id: TabId;
  readonly title: string;
  readonly count?: number;
  readonly colours?: string;
}

function tabsOf({ overview: { findings, caveats, kustomize, build }, table, values }: Screen, compact: boolean): Tab[] {
  const { error, warning, info } = findings;
  const colours = error > 0 ? 'bg-danger-soft text-danger' : warning > 0 ? 'bg-warn-soft text-warn' : undefined;
  const count = error + warning + info;
  const tabs: Tab[] = [
    {
      id: 'variables',
      title: values ? 'Values' : 'Variables',
      count: table?.container.counts.variables ?? values?.counts.values,
    },
    // Beside a caveat, a zero would claim too much.
    { id: 'findings', title: 'Findings', count: count === 0 && caveats > 0 ? undefined : count, colours },
  ];
  if (caveats > 0)
    tabs.push({ id: 'caveats', title: 'Caveats', count: caveats, colours: 'bg-unknown-soft text-unknown' });
  if (kustomize?.references) tabs.push({ id: 'references', title: '$(NAME)', count: kustomize.references });
  if (build.builder !== 'plain') tabs.push({ id: 'manifests', title: 'Built manifests' });
  if (table && !compact) tabs.push({ id: 'pod', title: 'Check a pod' });
  return tabs;
}

function handleTabKey({ key, currentTarget: tab }: KeyboardEvent): void {
  const siblings = tab.parentElement;
  let next: Element | null | undefined;
  if (key === 'ArrowRight') next = tab.nextElementSibling ?? siblings?.firstElementChild;
  if (key === 'ArrowLeft') next = tab.previousElementSibling ?? siblings?.lastElementChild;
  if (!(next instanceof HTMLElement)) return;
  next.focus();
  next.click();
}

function Results({ screen, compact }: { screen: Screen; compact: boolean }): ReactElement {
  const { overview, table, values, caveats } = screen;
  const chosen = table?.container ?? values?.release;
  const panel = useId();
  const [wanted, setWanted] = useState<TabId>('variables');
  useEffect(() => useRowRequests.subscribe(() => setWanted('variables')), []);
  const tabs = tabsOf(screen, compact);
  const tab = tabs.some(({ id }) => id === wanted) ? wanted : 'variables';
  return (
    <>
      {(overview.build.builder !== 'plain' || overview.builds.length > 1) && (
        <Deferred fallback={<div className="h-11.25 shrink-0 border-b bg-sunken" />}>
          <BuildBar overview={overview} />
        </Deferred>
      )}
      <div className="flex flex-wrap items-center gap-x-2 border-b px-3">
        {chosen && (
          <div className="flex h-11 max-w-full min-w-0 flex-[1_1_30rem] items-center gap-2">
            <ContainerPicker containers={overview.containers} chosen={chosen} unrendered={overview.unrendered} />
            {!table?.stale && <StatusChip status={table?.container.status ?? 'not rendered'} />}
          </div>
        )}
        <div role="tablist" aria-label="Results" className="flex gap-3 overflow-x-auto @max-md:gap-2">
          {tabs.map(({ id, title, count, colours = 'bg-hover text-muted' }) => (
            <button
              key={id}
              type="button"
              role="tab"
              aria-selected={id === tab}
              aria-controls={panel}
              tabIndex={id === tab ? 0 : -1}
              className="tab aria-selected:border-b-accent aria-selected:text-ink @max-xl:h-9"
              onClick={() => setWanted(id)}
              onKeyDown={handleTabKey}
            >
              {title}{' '}
              {count !== undefined && (
                <span className={`chip px-1.5 py-0 ${colours}`}>{count.toLocaleString('en-US')}</span>
              )}
            </button>
          ))}
        </div>
      </div>
      <div
        id={panel}
        role="tabpanel"
        aria-label={tabs.find(({ id }) => id === tab)?.title}
        className={`flex min-h-0 flex-auto flex-col ${compact ? 'max-h-[26rem] lg:max-h-[60rem]' : ''}`}
      >
        {tab === 'pod' && (
          <Caveats shown={caveats.items.slice(0, 1)} more={caveats.total - 1} onShowAll={() => setWanted('caveats')} />
        )}
        {tab === 'variables' ? (
          <TablePanel screen={screen} compact={compact} onShow={setWanted} />
        ) : (
          <Deferred>{tab === 'pod' ? <RealityPanel /> : <ListPanel tab={tab} />}</Deferred>
        )}
      </div>
    </>
  );
}

/** The report. It fills its parent or, where `compact`, takes its natural height and leaves out the real-pod check. */
export function Inspector({ compact = false }: { compact?: boolean }): ReactElement {
  const screen = useEngine((state) => state.screen);
  const loads = useWorkbench((state) => state.loads);
  const isOfEarlierScenario = useEngine((state) => state.screen !== undefined && state.loads !== loads);
  return (
    <section
      aria-label="Inspector"
      aria-busy={isOfEarlierScenario}
      className={`@container relative flex w-full min-w-0 flex-col bg-surface ${compact ? 'min-h-16' : 'h-full'}`}
    >
      <EngineStatus />
      {screen && <Results key={loads} screen={screen} compact={compact} />}
    </section>
  );
}
