import type { ReactElement } from 'react';
import type { Deployer } from '../../engine/gitops-report.ts';
import { counted } from '../../engine/model/prose.ts';
import { ContainerName, ReleaseName } from './ContainerName.tsx';
import type { PickerEntry } from './picker-entries.ts';
import { StatusChip } from './StatusChip.tsx';

/** Stands above the first entry of a deployer. A screen reader gets the same words with each entry. */
export function GroupHeading({ deployer }: { deployer: Deployer | undefined }): ReactElement {
  return (
    <p aria-hidden className="flex items-baseline gap-1.5 px-2 pt-2.5 pb-0.5 text-xs whitespace-nowrap text-muted">
      {deployer ? (
        <>
          {deployer.kind}
          <span className="max-w-2/3 shrink-0 truncate font-semibold text-ink">
            {[deployer.namespace, deployer.name].filter(Boolean).join('/')}
          </span>
          <span className="ml-auto truncate pl-2">{deployer.detail}</span>
        </>
      ) : (
        'Outside the build'
      )}
    </p>
  );
}

/** What the picker says of one container, or of one release that is not rendered. */
export function PickerOption({ entry }: { entry: PickerEntry }): ReactElement {
  const container = 'container' in entry ? entry.container : undefined;
  return (
    <>
      {'container' in entry ? <ContainerName container={entry.container} /> : <ReleaseName release={entry.release} />}
      {entry.deployer && (
        <span className="sr-only">
          from {entry.deployer.kind} {entry.deployer.name}
        </span>
      )}
      <span className="ml-auto text-xs whitespace-nowrap text-muted max-sm:invisible max-sm:w-0">
        {container && container.conflicts > 0 && counted(container.conflicts, 'conflict')}
      </span>
      {container && container.problems > 0 && (
        <span className="chip bg-warn-soft text-warn">
          {container.problems}
          <span className="max-sm:sr-only"> {container.problems === 1 ? 'finding' : 'findings'}</span>
        </span>
      )}
      <StatusChip status={container?.status ?? 'not rendered'} />
    </>
  );
}
