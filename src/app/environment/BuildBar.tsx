import { ChevronDown, ChevronUp, Layers, SquareTerminal } from 'lucide-react';
import { lazy, type ReactElement, useEffect, useState } from 'react';
import { listed } from '../../engine/model/prose.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { Deferred } from '../ui/Deferred.tsx';
import { Popover } from '../ui/Popover.tsx';
import { wordingOf } from '../worker/detections.ts';
import type { Overview } from '../worker/protocol.ts';
import { BuildEnvPanel } from './BuildEnvPanel.tsx';
import { BuildPicker } from './BuildPicker.tsx';
import { ReadFromSource } from './ReadFromSource.tsx';
import { ReleasePicker } from './ReleasePicker.tsx';
import { useSystems } from './use-systems.ts';

const ChartRequest = lazy(() => import('./ChartRequest.tsx'));
const ValuesPanel = lazy(() => import('./helm/ValuesPanel.tsx'));

const CONTROLLERS = ['flux', 'argo-cd'];

function BuildEnvButton({ bareKeys }: { bareKeys: readonly string[] }): ReactElement {
  return (
    <Popover
      label="Build environment"
      variant="ghost"
      icon={SquareTerminal}
      title="Build environment"
      panel={() => <BuildEnvPanel bareKeys={bareKeys} />}
    >
      <span className="@max-2xl:sr-only">Build environment</span>
      {bareKeys.length > 0 && <span className="chip bg-unknown-soft px-1.5 py-0 text-unknown">{bareKeys.length}</span>}
    </Popover>
  );
}

/** The build's command line as controls: what to build, with which release, and with what shell or values. */
export default function BuildBar({ overview }: { overview: Overview }): ReactElement {
  const { build, chartlessValues, failed, kustomize, missingCharts, systems, valuesSources } = overview;
  const { command, setting } = wordingOf(build.builder);
  const inUse = useSystems().filter(({ id }) => systems.includes(id));
  const system = inUse.find((each) => setting && each.setting === setting);
  const isCluster = build.builder === 'gitops';
  const isChart = build.settings.helmArgs !== undefined;
  const [showsValues, setShowsValues] = useState(false);
  const shownArgument = useWorkbench((state) => state.shownArgument);
  useEffect(() => shownArgument && setShowsValues(true), [shownArgument]);
  const Chevron = showsValues ? ChevronUp : ChevronDown;
  return (
    <>
      {chartlessValues.length === 0 && (
        <section
          aria-label={command}
          className="flex min-h-11.25 shrink-0 flex-wrap items-center gap-2 border-b bg-sunken px-3 py-1.5"
        >
          <span className="font-mono text-xs text-muted @max-xl:hidden">{command}</span>
          <BuildPicker overview={overview} />
          {isChart && (
            <Button icon={Layers} aria-expanded={showsValues} onClick={() => setShowsValues(!showsValues)}>
              Values
              {valuesSources > 0 && (
                <span className="chip bg-accent-soft px-1.5 py-0 text-accent">{valuesSources}</span>
              )}
              <Chevron aria-hidden size={13} className="text-muted" />
            </Button>
          )}
          {system && (
            <ReleasePicker
              system={system}
              named={build.builder !== 'kustomize'}
              className="field-sizing-content @max-xl:max-w-[7.5rem]"
            />
          )}
          {kustomize && !isCluster && <BuildEnvButton bareKeys={kustomize.bareKeys} />}
          {isCluster && <ReadFromSource systems={inUse.filter(({ id }) => CONTROLLERS.includes(id))} />}
          {failed && <span className="chip bg-danger-soft text-danger">build fails</span>}
          {!failed && kustomize && kustomize.missing.length > 0 && (
            <p className="w-full text-xs wrap-anywhere text-unknown">
              Partial: built without {listed(kustomize.missing, 3)}.
            </p>
          )}
        </section>
      )}
      <Deferred>{isChart && showsValues && <ValuesPanel build={build} />}</Deferred>
      <Deferred>{missingCharts.length + chartlessValues.length > 0 && <ChartRequest overview={overview} />}</Deferred>
    </>
  );
}
