import { ChevronsUpDown } from 'lucide-react';
import { lazy, type ReactElement, useEffect, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { useTableQuery } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Popover } from '../ui/Popover.tsx';
import { useEngine } from '../worker/client.ts';
import type { ContainerSummary, Table, ValuesTable } from '../worker/protocol.ts';
import { ContainerName, ReleaseName } from './ContainerName.tsx';

const ContainerList = lazy(() => import('./ContainerList.tsx'));

interface Props {
  readonly containers: readonly ContainerSummary[];
  readonly chosen: Table['container'] | ValuesTable['release'];
  /** The number of releases that are not rendered, where they can be chosen too. */
  readonly unrendered?: number;
}

export function ContainerPicker({ containers, chosen, unrendered = 0 }: Props): ReactElement {
  const [picked, setPicked] = useState<string>();
  // The editor follows once the worker has said where the picked container is written.
  useEffect(() => {
    if (picked !== chosen.id) return;
    setPicked(undefined);
    useWorkbench.getState().showOrigin(useEngine.getState().screen?.overview.place ?? chosen, true);
  }, [picked, chosen]);

  function handlePick(container: string, variable?: string): void {
    if (variable !== undefined) useTableQuery.setState({ filter: variable });
    setPicked(container);
    useWorkbench.getState().setView({ container, row: undefined });
  }

  return (
    <Popover
      label="Containers"
      className="min-w-0 shrink!"
      panel={(close) => (
        <ContainerList
          containers={containers}
          chosen={chosen.id}
          withReleases={unrendered > 0}
          onPick={handlePick}
          onChosen={close}
        />
      )}
    >
      <span className="sr-only">Container: </span>
      {'container' in chosen ? <ContainerName container={chosen} /> : <ReleaseName release={chosen} />}
      {containers.length + unrendered > 1 && (
        <span className="chip bg-hover py-0 text-muted @max-xl:hidden">
          {counted(containers.length, 'container')}
          {unrendered > 0 && ` · ${unrendered} not rendered`}
        </span>
      )}
      <ChevronsUpDown aria-hidden size={14} className="shrink-0 text-muted" />
    </Popover>
  );
}
