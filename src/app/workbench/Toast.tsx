import { LoaderCircle, Undo2, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { notify, useNotice } from '../state/notice.ts';
import { type Change, undoable, useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { SeverityIcon } from '../ui/SeverityIcon.tsx';

/** After this, the way back is in the menu of file actions. */
const SHOWN_MS = 20_000;

function Card({ onDismiss, children }: { onDismiss?: () => void; children: ReactNode }): ReactElement {
  return (
    <div className="floating pointer-events-auto flex min-h-10 max-w-xl items-center gap-2 py-1.5 pr-2 pl-3 wrap-anywhere">
      {children}
      {onDismiss && <Button small variant="ghost" icon={X} aria-label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

/** The last change that was not typed, with the way back from it, and any notice. */
export function Toast(): ReactElement {
  const notice = useNotice((state) => state.notice);
  const change = useWorkbench(undoable);
  const [dismissed, setDismissed] = useState<Change>();
  useEffect(() => {
    const timer = change && setTimeout(() => setDismissed(change), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [change]);
  return (
    <div
      role="status"
      aria-label="Notices"
      className="pointer-events-none absolute inset-x-3 bottom-3 z-30 flex flex-col items-center gap-2"
    >
      {notice?.tone === 'busy' && (
        <Card>
          <LoaderCircle aria-hidden size={14} className="shrink-0 text-accent motion-safe:animate-spin" />
          {notice.text}
        </Card>
      )}
      {notice?.tone === 'error' && (
        <Card onDismiss={() => notify(undefined)}>
          <SeverityIcon severity="error" />
          {notice.text}
        </Card>
      )}
      {change && change !== dismissed && (
        <Card onDismiss={() => setDismissed(change)}>
          {change.title}
          <Button small icon={Undo2} onClick={useWorkbench.getState().undo}>
            Undo
          </Button>
        </Card>
      )}
    </div>
  );
}
