import { ClipboardPaste, FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { isDisposable, pickFiles } from '../files/intake.ts';
import { PASTE_KEYS, pasteFromClipboard } from '../files/paste.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { isExample } from './example.ts';

export const useInvited = (): boolean => useWorkbench((state) => state.loads > 0 && isDisposable(state.scenario.files));

/** Says how to bring one's own manifests, for as long as there are none. */
export function Invitation(): ReactElement | null {
  const example = useWorkbench((state) => isExample(state.scenario.files));
  const wanted = useInvited();
  if (!wanted) return null;
  return (
    <section
      aria-label="Bring your own manifests"
      className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-t bg-accent-soft px-3 py-2.5"
    >
      <p className="min-w-48 flex-1">
        <span className="block font-semibold">
          {example ? 'This is an example. Paste over it.' : 'Paste your manifests.'}
        </span>
        <span className="text-xs text-muted">
          <span className="pointer-coarse:hidden">
            Press <kbd className="font-sans font-semibold text-ink">{PASTE_KEYS}</kbd> anywhere, or drop a folder.{' '}
          </span>
          Nothing is uploaded.
        </span>
      </p>
      <div className="flex gap-2">
        <Button variant="primary" icon={ClipboardPaste} onClick={() => pasteFromClipboard()}>
          Paste
        </Button>
        <Button icon={FolderOpen} aria-label="Open a folder" onClick={() => pickFiles('folder')} />
      </div>
    </section>
  );
}
