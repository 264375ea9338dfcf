import { Check } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useId, useMemo, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { VirtualList, whole } from '../ui/VirtualList.tsx';
import type { ContainerSummary } from '../worker/protocol.ts';
import { ContainerName } from './ContainerName.tsx';
import { StatusChip } from './StatusChip.tsx';

const STEPS = new Map([
  ['ArrowDown', 1],
  ['ArrowUp', -1],
  ['PageDown', 10],
  ['PageUp', -10],
]);

interface Props {
  readonly containers: readonly ContainerSummary[];
  readonly chosen: string;
  readonly onPick: (id: string) => void;
  readonly onChosen: () => void;
}

export default function ContainerList({ containers, chosen, onPick, onChosen }: Props): ReactElement {
  const list = useId();
  const [search, setSearch] = useState('');
  const [active, setActive] = useState(() => containers.findIndex(({ id }) => id === chosen));
  const found = useMemo(() => {
    const words = search.toLowerCase().split(' ');
    return containers.filter(({ id, status, role }) =>
      words.every((word) => `${id} ${status} ${role}`.toLowerCase().includes(word)),
    );
  }, [containers, search]);

  function choose(container: ContainerSummary | undefined): void {
    if (!container) return;
    onPick(container.id);
    onChosen();
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const step = STEPS.get(event.key);
    if (step) setActive(Math.max(0, Math.min(found.length - 1, active + step)));
    else if (event.key === 'Enter') choose(found[active]);
    else return;
    event.preventDefault();
  }

  return (
    <div className="flex min-h-0 w-[36rem] max-w-full flex-col">
      <SearchBox
        label="Search containers"
        role="combobox"
        aria-expanded={found.length > 0}
        aria-controls={list}
        aria-activedescendant={found[active] && `${list}-${active}`}
        className="m-2"
        value={search}
        onKeyDown={handleKeyDown}
        onSearch={(text) => {
          setSearch(text);
          setActive(0);
        }}
      />
      <VirtualList
        id={list}
        role="listbox"
        aria-label="Containers"
        slice={whole(found)}
        estimate={34}
        active={active}
        className="max-h-96 px-1 pb-1"
        onKeyDown={handleKeyDown}
      >
        {(container, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the search box and the list take the keys.
          <div
            id={`${list}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={container.id === chosen}
            aria-setsize={found.length}
            aria-posinset={index + 1}
            className={`flex h-8.5 cursor-pointer items-center gap-2 rounded-md px-2 ${index === active ? 'bg-accent-soft' : 'hover:bg-hover'}`}
            onClick={() => choose(container)}
          >
            <Check
              aria-hidden
              size={14}
              className={`shrink-0 text-accent ${container.id === chosen ? '' : 'invisible'}`}
            />
            <ContainerName container={container} />
            <span className="ml-auto text-xs whitespace-nowrap text-muted max-sm:hidden">
              {container.conflicts > 0 && counted(container.conflicts, 'conflict')}
            </span>
            {container.problems > 0 && (
              <span className="chip bg-warn-soft text-warn">{counted(container.problems, 'finding')}</span>
            )}
            <StatusChip status={container.status} />
          </div>
        )}
      </VirtualList>
      {found.length === 0 && <p className="px-4 pb-3 text-muted">No container matches.</p>}
    </div>
  );
}
