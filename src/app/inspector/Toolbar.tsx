import { Layers } from 'lucide-react';
import { type ReactElement, useEffect, useRef } from 'react';
import { useTableQuery } from '../state/table-query.ts';
import { Button } from '../ui/Button.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import type { Rows, Table, ValuesTable } from '../worker/protocol.ts';
import { layerName } from './LayerMarks.tsx';
import { RevealButton } from './RevealButton.tsx';

export function Toolbar({ table }: { table: Table | ValuesTable }): ReactElement {
  const { filter, conflictsOnly } = useTableQuery();
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function handleKeyDown(event: KeyboardEvent): void {
      const typing =
        event.target instanceof Element &&
        event.target.closest('input, textarea, select, .monaco-editor, [role=dialog]');
      if (event.key !== '/' || typing) return;
      event.preventDefault();
      box.current?.focus();
    }
    addEventListener('keydown', handleKeyDown);
    return () => removeEventListener('keydown', handleKeyDown);
  }, []);
  return (
    <div className="flex items-center gap-2 border-b px-3 py-2">
      <SearchBox
        ref={box}
        label={'container' in table ? 'Filter, or ask for a name' : 'Filter by a variable’s name, a key or a value'}
        aria-keyshortcuts="/"
        className="flex-1"
        value={filter}
        onSearch={(text) => useTableQuery.setState({ filter: text })}
      />
      <Button
        icon={Layers}
        aria-pressed={conflictsOnly}
        onClick={() => useTableQuery.setState({ conflictsOnly: !conflictsOnly })}
      >
        <span className="@max-xl:sr-only">Conflicts only</span>{' '}
        <span className="font-normal">{('container' in table ? table.container : table).counts.conflicts}</span>
      </Button>
      <RevealButton />
    </div>
  );
}

export function LayerFilter({ table }: { table: Rows }): ReactElement | undefined {
  const layer = useTableQuery((state) => table.columns.find(({ id }) => id === state.layer));
  return (
    layer && (
      <p className="flex items-center gap-2 border-b bg-accent-soft px-3 py-1 text-xs">
        <span className="min-w-0 flex-1 wrap-anywhere">
          Only the rows of <span className="font-semibold">{layerName(layer)}</span>
        </span>
        <Button small onClick={() => useTableQuery.setState({ layer: undefined })}>
          Show all
        </Button>
      </p>
    )
  );
}
