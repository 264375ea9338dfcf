import type { ReactElement } from 'react';
import type { ContainerSummary, ReleaseSummary } from '../worker/protocol.ts';

type Named = Pick<ContainerSummary, 'namespace' | 'kind' | 'workload' | 'variant' | 'container' | 'role'>;

/** Where there is no room, the namespace and the kind give way first, and then the workload. */
export function ContainerName({ container: named }: { container: Named }): ReactElement {
  const { namespace, kind, workload, variant, container, role } = named;
  return (
    <span className="flex min-w-0 gap-1 font-semibold whitespace-nowrap">
      <span className="shrink-[100000] truncate font-normal text-muted @max-md:sr-only">
        {namespace} / {kind}{' '}
      </span>
      <span className="min-w-[2ch] truncate">
        {workload}
        {variant && ` (${variant})`}{' '}
      </span>
      <span className="max-w-[calc(100%-2ch)] shrink-0 truncate">
        <span className="font-normal text-muted">/</span> {container}
        {role !== 'regular' && <span className="font-normal text-muted"> {role}</span>}
      </span>
    </span>
  );
}

export function ReleaseName({ release: { namespace, name } }: { release: ReleaseSummary }): ReactElement {
  return (
    <span className="flex min-w-0 gap-1 whitespace-nowrap">
      <span className="shrink-[100000] truncate font-normal text-muted">{namespace} / values of </span>
      <span className="truncate font-semibold">{name}</span>
    </span>
  );
}
