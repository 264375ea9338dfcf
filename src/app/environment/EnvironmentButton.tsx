import { ChevronDown, SlidersHorizontal } from 'lucide-react';
import { lazy, type ReactElement } from 'react';
import { useWorkbench } from '../state/workbench.ts';
import { Popover } from '../ui/Popover.tsx';
import { useEngine } from '../worker/client.ts';
import { isOn, releaseOf } from './switches.ts';
import { useSystems } from './use-systems.ts';

const EnvironmentPanel = lazy(() => import('./EnvironmentPanel.tsx'));

/** Names the systems and releases in use, and opens the panel that changes them. */
export function EnvironmentButton(): ReactElement {
  const settings = useWorkbench((state) => state.scenario.settings) ?? {};
  const involved = useEngine((state) => state.screen?.overview.systems) ?? [];
  const systems = useSystems().filter(({ id }, index) => index === 0 || involved.includes(id));
  const inUse = systems.filter((system) => isOn(system, settings));
  const summary = inUse
    .map((system) => [system.title, releaseOf(system, settings)].filter(Boolean).join(' '))
    .join(' · ');
  return (
    <Popover
      label="Environment"
      variant="ghost"
      icon={SlidersHorizontal}
      title={summary}
      className="min-w-8 shrink!"
      panel={() => <EnvironmentPanel />}
    >
      <span className="max-lg:sr-only">Environment</span>{' '}
      <span className="truncate text-ink max-md:sr-only">{summary}</span>
      {inUse.length < systems.length && (
        <span
          role="img"
          aria-label="The files involve a system that is switched off"
          className="size-1.5 shrink-0 rounded-full bg-accent"
        />
      )}
      <ChevronDown aria-hidden size={13} className="shrink-0 max-md:hidden" />
    </Popover>
  );
}
