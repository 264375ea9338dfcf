import { Check } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { SystemInfo } from '../../engine/catalog.ts';
import { counted } from '../../engine/model/prose.ts';
import { isAtLeast, parseRelease } from '../../engine/model/release.ts';
import type { Settings } from '../../engine/scenario.ts';
import { useWorkbench } from '../state/workbench.ts';
import { useOverview } from '../worker/client.ts';
import { ClusterSettings } from './ClusterSettings.tsx';
import { ReleasePicker } from './ReleasePicker.tsx';
import { isOn, releaseOf, switched } from './switches.ts';
import { useSystems } from './use-systems.ts';

const RANKS = { release: 1, always: 2, webhook: 3 } as const;

const { setSettings } = useWorkbench.getState();

function Boundaries({
  system: { boundaries },
  release,
  open,
}: {
  system: SystemInfo;
  release?: string;
  open: boolean;
}): ReactElement {
  return (
    <details open={open} className="mt-1">
      <summary className="w-fit py-1 text-xs text-muted hover:text-ink">
        {counted(boundaries.length, 'change')} between releases
      </summary>
      <ul className="grid grid-cols-[auto_auto_1fr] gap-x-2 gap-y-1 pb-1 text-xs">
        {boundaries.map(({ from, change }) => {
          const applies = release !== undefined && isAtLeast(release, from);
          return (
            <li key={from + change} className={`col-span-3 grid grid-cols-subgrid ${applies ? '' : 'text-muted'}`}>
              <span className="w-3 pt-0.5">
                {applies && <Check role="img" aria-label="In effect" size={12} strokeWidth={3} className="text-win" />}
              </span>
              <span className="font-medium whitespace-nowrap tabular-nums">from {from}</span>{' '}
              <span className="min-w-0 wrap-anywhere">{change}</span>
            </li>
          );
        })}
      </ul>
    </details>
  );
}

function SystemItem({
  system,
  settings,
  involved,
}: {
  system: SystemInfo;
  settings: Settings;
  involved: boolean;
}): ReactElement {
  const { title, about, activation, evidence, boundaries } = system;
  const on = isOn(system, settings);
  const [openAtFirst] = useState(involved && boundaries.length <= 3);
  return (
    <section
      aria-label={title}
      className={`border-t border-l-2 px-4 py-2.5 ${involved ? 'border-l-accent' : 'border-l-transparent'}`}
    >
      <div className="flex min-h-8 flex-wrap items-center gap-x-2 gap-y-1">
        {activation === 'always' ? (
          <h2 className="font-semibold">{title}</h2>
        ) : (
          <label className="flex cursor-pointer items-center gap-2 font-semibold">
            <input
              type="checkbox"
              className="size-4"
              checked={on}
              onChange={() => setSettings(switched(system, settings, !on))}
            />
            {title}
          </label>
        )}
        {involved && (
          <span className="chip bg-accent-soft text-accent">{on ? 'in use' : 'in your files, switched off'}</span>
        )}
        <span className="ml-auto flex flex-wrap items-center gap-2">
          {on && <ReleasePicker system={system} className="w-44 sm:w-60" />}
        </span>
      </div>
      <p className="text-muted">{about}</p>
      {evidence !== 'recorded' && (
        <p className="mt-1 text-xs text-muted italic">Read from the source of {evidence.readFrom}, not recorded.</p>
      )}
      {boundaries.length > 0 && (
        <Boundaries
          system={system}
          release={on ? parseRelease(releaseOf(system, settings) ?? '') : undefined}
          open={openAtFirst}
        />
      )}
    </section>
  );
}

export default function EnvironmentPanel(): ReactElement {
  const settings = useWorkbench((state) => state.scenario.settings) ?? {};
  const all = useSystems();
  const involved = [all[0]?.id, ...(useOverview()?.systems ?? [])];
  // The order is settled when the panel opens, so that nothing moves from under the pointer.
  const [first] = useState(involved);
  const rank = ({ id, activation }: SystemInfo): number => (first.includes(id) ? 0 : RANKS[activation]);
  const systems = all
    .filter(({ id, activation, setting }) => involved.includes(id) || setting || activation !== 'always')
    .sort((a, b) => rank(a) - rank(b));
  return (
    <div className="w-[34rem] max-w-full">
      <ClusterSettings settings={settings} />
      {systems.map((system) => (
        <SystemItem key={system.id} system={system} settings={settings} involved={involved.includes(system.id)} />
      ))}
    </div>
  );
}
