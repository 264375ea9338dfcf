import type { ReactElement } from 'react';
import { useTableQuery } from '../state/table-query.ts';
import { Breakable } from '../ui/Breakable.tsx';
import type { Column } from '../worker/protocol.ts';
import { LayerMarks } from './LayerMarks.tsx';

interface Props {
  /** Weakest first. */
  readonly columns: readonly Column[];
  readonly onChosen: () => void;
}

/** Names each place among the rows' marks. Choosing a layer narrows the table to the rows that it has a value for. */
export default function LayerList({ columns, onChosen }: Props): ReactElement {
  const chosen = useTableQuery((state) => state.layer);
  function choose(id: string): void {
    useTableQuery.setState({ layer: id === chosen ? undefined : id });
    onChosen();
  }
  return (
    <div className="w-[30rem] max-w-full p-1">
      <p className="px-2 py-1.5 text-xs text-muted">
        Strongest first. In a row, a filled mark wins and a hollow one loses. Choose a layer to see only its rows.
      </p>
      <ol>
        {columns.toReversed().map(({ id, title, detail, wins, loses }) => (
          <li key={id}>
            <button
              type="button"
              aria-pressed={id === chosen}
              className="flex w-full items-center gap-3 rounded-md px-2 py-1 text-left hover:bg-hover aria-pressed:bg-accent-soft"
              onClick={() => choose(id)}
            >
              <span className="flex max-w-24 shrink-0">
                <LayerMarks
                  layers={columns}
                  fateIn={(layer) => (layer === id ? (wins ? 'wins' : 'loses') : undefined)}
                />
              </span>
              <span className="min-w-0 flex-1 wrap-anywhere">
                <span className="font-medium">
                  <Breakable text={title} />
                </span>{' '}
                <span className="block text-xs text-muted">{detail}</span>
              </span>
              <span className="text-right text-xs whitespace-nowrap">
                {wins > 0 && <span className="block text-win">wins {wins.toLocaleString('en-US')}</span>}{' '}
                {loses > 0 && <span className="block text-muted">loses {loses.toLocaleString('en-US')}</span>}
              </span>
            </button>
          </li>
        ))}
      </ol>
    </div>
  );
}
