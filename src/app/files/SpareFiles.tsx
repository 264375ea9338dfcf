import { type ReactElement, useState } from 'react';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { useIntake } from './intake.ts';

const MOST_LISTED = 100;

function add(path: string): void {
  const { scenario, spare, change } = useWorkbench.getState();
  const { [path]: text = '', ...rest } = spare;
  const after = { ...scenario, files: { ...scenario.files, [path]: text }, view: { ...scenario.view, file: path } };
  change(`Added ${path}`, after, rest);
}

/** The files of an opened folder that are no part of the scenario: those that can be added, and those that were skipped. */
export default function SpareFiles({ onAdded }: { onAdded: () => void }): ReactElement {
  const spare = useWorkbench((state) => state.spare);
  const skipped = useIntake((state) => state.skipped);
  const [search, setSearch] = useState('');
  const all = [...skipped, ...Object.keys(spare).map((path) => ({ path, reason: undefined }))];
  const found = all.filter(({ path }) => path.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <div className="grid gap-2">
      {all.length > 12 && <SearchBox label="Search these files" value={search} onSearch={setSearch} />}
      <ul className="max-h-[50dvh] divide-y overflow-y-auto">
        {found.slice(0, MOST_LISTED).map(({ path, reason }) => (
          <li key={path} className="flex min-h-9 items-center gap-3 py-1">
            <span className="min-w-0 flex-1 font-mono text-xs wrap-anywhere">{path}</span>
            {reason ? (
              <span className="max-w-1/2 text-xs wrap-anywhere text-muted">skipped: {reason}</span>
            ) : (
              <Button
                small
                aria-label={`Add ${path}`}
                onClick={() => {
                  add(path);
                  onAdded();
                }}
              >
                Add
              </Button>
            )}
          </li>
        ))}
      </ul>
      {found.length === 0 && <p className="text-muted">No file matches.</p>}
      {found.length > MOST_LISTED && (
        <p className="text-muted">Search to see the other {(found.length - MOST_LISTED).toLocaleString('en-US')}.</p>
      )}
    </div>
  );
}
