import { CircleX, EyeOff, FileInput, KeyRound, Link2, type LucideIcon, TriangleAlert, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { useSaveStatus } from '../persistence/autosave.ts';
import { useWithheld } from '../persistence/save.ts';
import { openShare } from '../sharing/ShareButton.tsx';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { goTo, setKeep } from './navigate.ts';
import { type Keep, sameInput, useVisit, type Visit } from './visit.ts';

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
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1 py-0.5">
        <p role={tone === 'plain' ? 'status' : 'alert'} className="min-w-0 flex-[1_1_12rem] wrap-anywhere">
          {children}
        </p>
        {action}
      </div>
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
  const toOwnWork = (
    <Button small onClick={() => goTo('')}>
      Go to my work
    </Button>
  );
  if (visit.origin === 'link' || visit.origin === 'file') {
    const link = edited ? 'You have edited a shared link. Use Share to pass on your edits.' : 'This is a shared link.';
    return (
      <Notice tone="plain" icon={visit.origin === 'link' ? Link2 : FileInput} onDismiss={onDismiss} action={toOwnWork}>
        {visit.origin === 'link' ? link : 'This came from a scenario file.'}
        {redacted && ' Its redacted values are unknown.'}
      </Notice>
    );
  }
  if (!redacted) return null;
  return (
    <Notice tone="plain" icon={EyeOff} onDismiss={onDismiss}>
      This was saved without its secret values. Each REDACTED-n is unknown until you type the value in again.
    </Notice>
  );
}

/** Says what closing the tab would lose, while the reader can still choose. */
function KeepNotice({ visit }: { visit: Visit }): ReactElement | null {
  const [dismissed, setDismissed] = useState<Keep>();
  const withheld = useWithheld((state) => state[visit.id]);
  const onDismiss = (): void => setDismissed(visit.keep);
  const choice = (keep: Keep, label: string): ReactElement => (
    <Button small onClick={() => setKeep(keep)}>
      {label}
    </Button>
  );
  if (dismissed === visit.keep || withheld === undefined) return null;
  if (visit.keep === 'nothing') {
    return (
      <Notice tone="plain" icon={KeyRound} onDismiss={onDismiss} action={choice('without-secrets', 'Keep my work')}>
        This work is lost when the tab closes.
      </Notice>
    );
  }
  if (visit.keep === 'everything' || withheld === 0) return null;
  const choices = (
    <span className="flex gap-2">
      {choice('everything', withheld === 1 ? 'Keep it too' : 'Keep them too')}
      {choice('nothing', 'Keep nothing')}
    </span>
  );
  return (
    <Notice tone="plain" icon={KeyRound} onDismiss={onDismiss} action={choices}>
      Closing this tab loses {counted(withheld, 'secret value')}. All else is saved in this browser as you wrote it.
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
          This browser could not save your work, so leaving the page may lose it.
        </Notice>
      )}
      {visit && !gallery && !problem && <SourceNotice key={visit.id} visit={visit} />}
      {visit && !gallery && !failed && <KeepNotice key={`keep ${visit.id}`} visit={visit} />}
    </aside>
  );
}
