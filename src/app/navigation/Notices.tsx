import { CircleX, EyeOff, Link2, type LucideIcon, TriangleAlert, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useSaveStatus } from '../persistence/autosave.ts';
import { openShare } from '../sharing/ShareButton.tsx';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { goTo, setKeepSecrets } from './navigate.ts';
import { sameInput, useVisit, type Visit } from './visit.ts';

const TONES = {
  plain: { ground: 'bg-accent-soft', icon: 'text-accent' },
  warning: { ground: 'bg-warn-soft', icon: 'text-warn' },
  danger: { ground: 'bg-danger-soft', icon: 'text-danger' },
} as const;

interface Props {
  readonly tone: keyof typeof TONES;
  readonly icon: LucideIcon;
  readonly action?: ReactNode;
  readonly onDismiss?: () => void;
  readonly children: ReactNode;
}

function Notice({ tone, icon: Icon, action, onDismiss, children }: Props): ReactElement {
  return (
    <div className={`flex min-h-9 items-center gap-2 border-b py-1 pr-2 pl-3 ${TONES[tone].ground}`}>
      <Icon aria-hidden size={15} className={`shrink-0 ${TONES[tone].icon}`} />
      <p role={tone === 'plain' ? 'status' : 'alert'} className="min-w-0 flex-1 wrap-anywhere">
        {children}
      </p>
      {action}
      {onDismiss && <Button small variant="ghost" icon={X} aria-label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

/** Says where the scenario came from, where that is not plain. */
function SourceNotice({ visit }: { visit: Visit }): ReactElement | null {
  const [dismissed, setDismissed] = useState(false);
  const redacted = useWorkbench((state) => state.scenario.redacted);
  const edited = useWorkbench((state) => !sameInput(state.scenario, visit.original));
  const onDismiss = (): void => setDismissed(true);
  if (dismissed || visit.lesson) return null;
  if (visit.origin === 'link') {
    return (
      <Notice
        tone="plain"
        icon={Link2}
        onDismiss={onDismiss}
        action={
          <Button small onClick={() => goTo('')}>
            Go to my work
          </Button>
        }
      >
        {edited ? 'You have edited a shared link. Use Share to pass on your edits.' : 'This is a shared link.'}
        {redacted && ' Its secret values are redacted.'}
      </Notice>
    );
  }
  if (!redacted) return null;
  const keep = (
    <Button small onClick={() => setKeepSecrets(true)}>
      Keep them from now on
    </Button>
  );
  return (
    <Notice tone="plain" icon={EyeOff} onDismiss={onDismiss} action={!visit.keepSecrets && keep}>
      Secret values were redacted when this was saved.
    </Notice>
  );
}

export function Notices(): ReactElement {
  const { visit, gallery, problem } = useVisit();
  const failed = useSaveStatus((state) => state[visit?.id ?? ''] === 'failed');
  return (
    <aside aria-label="Notices" className="shrink-0 empty:hidden">
      {problem && (
        <Notice tone="danger" icon={CircleX} onDismiss={() => useVisit.setState({ problem: undefined })}>
          {problem} <span className="text-muted">Nothing was opened or replaced.</span>
        </Notice>
      )}
      {failed && !gallery && (
        <Notice
          tone="warning"
          icon={TriangleAlert}
          action={
            <Button small onClick={() => openShare('file')}>
              Save a file
            </Button>
          }
        >
          This browser could not save your work, so a reload would lose it.
        </Notice>
      )}
      {visit && !gallery && !problem && <SourceNotice key={visit.id} visit={visit} />}
    </aside>
  );
}
