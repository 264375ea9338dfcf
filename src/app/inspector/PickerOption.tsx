import type { ReactElement } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { ContainerName, ReleaseName } from './ContainerName.tsx';
import type { PickerEntry } from './picker-entries.ts';
import { StatusChip } from './StatusChip.tsx';

function headingOf(
  { deployer, ...entry }: PickerEntry,
  hasDeployers: boolean,
): { kind?: string; name: string; detail?: string } {
  if ('release' in entry) return { name: 'Not rendered', detail: 'only their values are known' };
  if (!deployer) return { name: hasDeployers ? 'Outside the build' : 'Containers' };
  return { ...deployer, name: [deployer.namespace, deployer.name].filter(Boolean).join('/') };
}

/** Stands above the first entry of a group. A screen reader gets the same words with each entry. */
export function GroupHeading({ entry, hasDeployers }: { entry: PickerEntry; hasDeployers: boolean }): ReactElement {
  const { kind, name, detail } = headingOf(entry, hasDeployers);
  return (
    <p aria-hidden className="flex items-baseline gap-1.5 px-2 pt-2.5 pb-0.5 text-xs whitespace-nowrap text-muted">
      {kind}
      <span className={`max-w-2/3 shrink-0 truncate font-semibold ${'release' in entry ? 'text-unknown' : 'text-ink'}`}>
        {name}
      </span>
      <span className="ml-auto truncate pl-2">{detail}</span>
    </p>
  );
}

interface Props {
  readonly entry: PickerEntry;
  /** The variable by which a search found it. */
  readonly variable?: string;
}

/** What the picker says of one container, or of one release that is not rendered. */
export function PickerOption({ entry, variable }: Props): ReactElement {
  const from = entry.deployer && (
    <span className="sr-only">
      from {entry.deployer.kind} {entry.deployer.name}
    </span>
  );
  const found = variable && (
    <span className="ml-auto max-w-2/5 shrink-0 truncate font-mono text-xs text-accent">{variable}</span>
  );
  if ('release' in entry)
    return (
      <>
        <ReleaseName release={entry.release} />
        {from} <span className="sr-only">not rendered</span>
        {found || (
          <span className="ml-auto shrink-[1000] truncate text-xs text-muted max-sm:hidden">
            {entry.release.chart} {entry.release.version}
          </span>
        )}
      </>
    );
  const { conflicts, problems, status } = entry.container;
  return (
    <>
      <ContainerName container={entry.container} />
      {from}
      {found || (
        <span className="ml-auto text-xs whitespace-nowrap text-muted max-sm:invisible max-sm:w-0">
          {conflicts > 0 && counted(conflicts, 'conflict')}
        </span>
      )}
      {problems > 0 && (
        <span className="chip bg-warn-soft text-warn">
          {problems}
          <span className="max-sm:sr-only"> {problems === 1 ? 'finding' : 'findings'}</span>
        </span>
      )}
      <StatusChip status={status} />
    </>
  );
}
