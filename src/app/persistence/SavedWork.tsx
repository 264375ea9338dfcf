import { Trash2 } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { openSaved } from '../navigation/navigate.ts';
import { Button } from '../ui/Button.tsx';
import { forgetSaved, saveNow } from './autosave.ts';
import { type About, listSaved } from './storage.ts';

const ORIGINS = { own: undefined, link: 'edited link', lesson: 'edited lesson', file: 'scenario file' } as const;
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const detailsOf = ({ title, paths, savedAt, origin, keepSecrets, redacted }: About): string =>
  [
    paths !== title && paths,
    TIME.format(savedAt),
    ORIGINS[origin],
    keepSecrets && 'holds secret values',
    redacted && 'lacks secret values',
  ]
    .filter(Boolean)
    .join(' · ');

export default function SavedWork({ onOpened }: { onOpened: () => void }): ReactElement | null {
  const [saved, setSaved] = useState<readonly About[]>();
  /** The ids that Delete was pressed for once. */
  const [doomed, setDoomed] = useState<readonly string[]>([]);
  useEffect(() => void saveNow().then(listSaved).then(setSaved), []);
  if (!saved) return null;
  if (saved.length === 0) return <p className="py-6 text-center text-muted">Nothing is saved in this browser.</p>;

  function handleOpen(about: About): void {
    void openSaved(about);
    onOpened();
  }
  async function handleDelete(): Promise<void> {
    await forgetSaved(doomed);
    setDoomed([]);
    setSaved(await listSaved());
  }
  return (
    <>
      <ul className="-mx-2 -mt-2 mb-3">
        {saved.map((about) => (
          <li
            key={about.id}
            className={`flex items-center rounded-md pr-1 ${doomed.includes(about.id) ? 'bg-danger-soft' : 'hover:bg-hover'}`}
          >
            <button type="button" className="min-w-0 flex-1 px-2 py-1.5 text-left" onClick={() => handleOpen(about)}>
              <span className="block truncate font-medium">{about.title || 'No files'}</span>
              <span className="text-xs wrap-anywhere text-muted">{detailsOf(about)}</span>
            </button>
            <Button
              variant="ghost"
              icon={Trash2}
              aria-label={`Delete ${about.title}`}
              onClick={() => setDoomed([about.id])}
            />
          </li>
        ))}
      </ul>
      <div className="flex items-center justify-end gap-2 border-t pt-3">
        {doomed.length > 0 && (
          <p role="alert" className="mr-auto">
            This cannot be undone.
          </p>
        )}
        <Button onClick={() => setDoomed(doomed.length > 0 ? [] : saved.map(({ id }) => id))}>
          {doomed.length > 0 ? 'Cancel' : 'Delete all…'}
        </Button>
        {doomed.length > 0 && (
          <Button variant="primary" onClick={handleDelete}>
            Delete
          </Button>
        )}
      </div>
    </>
  );
}
