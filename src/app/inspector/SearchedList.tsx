import { type ReactElement, type ReactNode, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { useOverview } from '../worker/client.ts';
import type { Slice } from '../worker/protocol.ts';
import { useAnswer } from '../worker/use-answer.ts';
import type { ListQuery } from './tasks.ts';

interface Props<Item> {
  /** What the items are, in the plural. */
  readonly noun: string;
  readonly estimate: number;
  readonly ask: (query: ListQuery) => Promise<Slice<Item>>;
  /** Something else that `ask` reads. */
  readonly input?: unknown;
  readonly actions?: ReactNode;
  readonly children: (item: Item) => ReactNode;
}

/** A list that stays in the worker, which searches it and sends the part in view. */
export function SearchedList<Item>({ noun, estimate, ask, input, actions, children }: Props<Item>): ReactElement {
  const [search, setSearch] = useState('');
  const [page, setPage] = useState(0);
  const { value, error } = useAnswer(() => ask({ search, page }), [search, page, input]);
  const caveats = useOverview()?.caveats ?? 0;
  const none =
    caveats > 0
      ? `No ${noun} in what could be read. See the ${counted(caveats, 'caveat')} for what could not.`
      : `No ${noun}.`;
  return (
    <>
      <div className="flex items-center gap-2 border-b px-3 py-2">
        <SearchBox label={`Search ${noun}`} className="flex-1" value={search} onSearch={setSearch} />
        {actions}
      </div>
      {value && value.total > 0 ? (
        <VirtualList
          key={search}
          role="region"
          aria-label={`List of ${noun}`}
          slice={value}
          estimate={estimate}
          onPage={setPage}
          className="flex-auto"
        >
          {children}
        </VirtualList>
      ) : (
        <p className="p-8 text-center text-muted">{error ?? (value && (search ? `No ${noun} match.` : none))}</p>
      )}
    </>
  );
}
