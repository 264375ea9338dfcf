import { Pencil } from 'lucide-react';
import { lazy, type ReactElement, useEffect, useState } from 'react';
import { PlainSource } from '../editor/PlainSource.tsx';
import { FileTabs } from '../files/FileTabs.tsx';
import { openFileOf } from '../state/files.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { Deferred } from '../ui/Deferred.tsx';
import { useEngine } from '../worker/client.ts';
import { Toast } from './Toast.tsx';

const Editor = lazy(() => import('../editor/Editor.tsx'));

/** The files and their editor, which loads after the first table or, `onDemand`, when the reader chooses to edit. */
export function SourcePane({ onDemand = false }: { onDemand?: boolean }): ReactElement {
  const path = useWorkbench((state) => openFileOf(state.scenario));
  const answered = useEngine((state) => state.screen !== undefined || state.failure !== undefined);
  const [editing, setEditing] = useState(false);
  useEffect(() => {
    if (!answered || onDemand) return;
    // The pause lets the table be painted before Monaco takes the thread.
    const timer = setTimeout(() => setEditing(true), 50);
    return () => clearTimeout(timer);
  }, [answered, onDemand]);

  const plain = path !== undefined && <PlainSource path={path} />;
  return (
    <section aria-label="Source" className="relative flex h-full min-h-0 w-full min-w-0 flex-col bg-surface">
      <FileTabs manageable={!onDemand}>
        {onDemand && !editing && (
          <Button small icon={Pencil} onClick={() => setEditing(true)}>
            Edit
          </Button>
        )}
      </FileTabs>
      {path === undefined && <p className="m-auto p-6 text-muted">No files.</p>}
      {editing && path !== undefined ? (
        <Deferred fallback={plain}>
          <Editor path={path} autoFocus={onDemand} />
        </Deferred>
      ) : (
        plain
      )}
      {onDemand && <Toast />}
    </section>
  );
}
