import { Check } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useId, useMemo, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { VirtualList, whole } from '../ui/VirtualList.tsx';
import { useOverview } from '../worker/client.ts';
import type { ContainerSummary } from '../worker/protocol.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { inspectorTasks } from './inspector-tasks.ts';
import { GroupHeading, PickerOption } from './PickerOption.tsx';
import { groupOf, type PickerEntry, pickerEntries } from './picker-entries.ts';

const STEPS = new Map([
  ['ArrowDown', 1],
  ['ArrowUp', -1],
  ['PageDown', 10],
  ['PageUp', -10],
]);

/** A word of a search that is also looked for among the names of variables. */
const NAME = /^[A-Z][A-Z\d_]+$/;

interface Props {
  readonly containers: readonly ContainerSummary[];
  readonly chosen: string;
  /** Whether releases that are not rendered can be chosen too. */
  readonly withReleases?: boolean;
  readonly onPick: (id: string, variable?: string) => void;
  readonly onChosen: () => void;
}

export default function ContainerList({ containers, chosen, withReleases, onPick, onChosen }: Props): ReactElement {
  const list = useId();
  const overview = useOverview();
  const isGrouped = overview?.unrendered !== undefined;
  const { value: deployments } = useAnswer(() => (isGrouped ? inspectorTasks.deployments() : undefined), []);
  const [search, setSearch] = useState('');
  const [moved, setActive] = useState<number>();
  const isReady = !isGrouped || deployments !== undefined;
  const name = search.split(' ').find((word) => NAME.test(word));
  const { value: named } = useAnswer(() => (name ? inspectorTasks.variablesNamed(name) : undefined), [name]);
  // Until the worker has answered, the last answer stays, so that the list does not blink at each letter.
  const variables = name === undefined ? undefined : named;
  const found = useMemo(() => {
    const matches = ({ id, text }: PickerEntry, word: string): boolean =>
      text.includes(word.toLowerCase()) || (word === name && variables?.has(id) === true);
    return pickerEntries(isReady ? containers : [], deployments).filter(
      (entry) => (withReleases || 'container' in entry) && search.split(' ').every((word) => matches(entry, word)),
    );
  }, [containers, deployments, isReady, search, name, variables, withReleases]);
  const active = moved ?? found.findIndex(({ id }) => id === chosen);

  function choose(entry: PickerEntry | undefined): void {
    if (!entry) return;
    onPick(entry.id, variables?.get(entry.id));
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
    <div className="flex min-h-0 w-[38rem] max-w-full flex-col">
      <SearchBox
        label="Search containers"
        placeholder="Search by name, status or VARIABLE…"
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
        estimate={isGrouped && containers.length > (overview.unrendered ?? 0) ? 54 : 34}
        active={active}
        className="max-h-[30rem] px-1 pb-1"
        onKeyDown={handleKeyDown}
      >
        {(entry, index) => (
          <>
            {isGrouped && groupOf(entry) !== (index > 0 && groupOf(found[index - 1] ?? entry)) && (
              <GroupHeading entry={entry} hasDeployers={Boolean(deployments?.deployers.length)} />
            )}
            {/* biome-ignore lint/a11y/useKeyWithClickEvents: the search box and the list take the keys. */}
            <div
              id={`${list}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={entry.id === chosen}
              aria-setsize={found.length}
              aria-posinset={index + 1}
              className={`relative flex h-8.5 cursor-pointer items-center gap-2 rounded-md px-2 ${index === active ? 'bg-accent-soft' : 'hover:bg-hover'}`}
              onClick={() => choose(entry)}
            >
              <Check
                aria-hidden
                size={14}
                className={`shrink-0 text-accent ${entry.id === chosen ? '' : 'invisible'}`}
              />
              <PickerOption entry={entry} variable={variables?.get(entry.id)} />
            </div>
          </>
        )}
      </VirtualList>
      {isReady && found.length === 0 && <p className="px-4 pb-3 text-muted">None of those listed matches.</p>}
      {overview?.mayLackContainers && (
        <p className="border-t px-3 py-1.5 text-xs text-unknown">
          There may be more containers: the report has {counted(overview.caveats, 'caveat')}.
        </p>
      )}
    </div>
  );
}
