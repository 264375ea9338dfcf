import { ChevronDown, ChevronUp, KeyRound } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { KeyUse } from '../../engine/query/reach.ts';
import { FateMark } from '../inspector/Account.tsx';
import { showRow } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { useAnswer } from '../worker/use-answer.ts';
import { editorTasks } from './editor-tasks.ts';

function Use({ use }: { use: KeyUse }): ReactElement {
  const { container, label, variable, fate, reason, via, beatenBy } = use;
  return (
    <div className="flex gap-2 px-3 pb-2 wrap-anywhere">
      <FateMark fate={fate} />
      <div className="min-w-0 flex-1">
        <button type="button" className="link text-left" onClick={() => showRow(container, variable)}>
          {label}
        </button>{' '}
        <span className="font-mono">{variable}</span>{' '}
        <span className={fate === 'wins' ? 'text-win' : 'text-muted'}>{fate}</span>
        <p className="text-xs text-muted">
          {reason} <PlaceLink at={beatenBy ?? via} />
        </p>
      </div>
    </div>
  );
}

/** Where the cursor is on a key of a ConfigMap, a Secret or a chart's values, the containers that it reaches and those where it loses. */
export function KeyReach({ path }: { path: string }): ReactElement | null {
  const cursor = useWorkbench((state) => (state.cursor?.file === path ? state.cursor : undefined));
  const [page, setPage] = useState(0);
  const [open, setOpen] = useState(true);
  const { value } = useAnswer(() => cursor && editorTasks.keyReach({ ...cursor, page }), [cursor, page]);
  if (!cursor || !value) return null;
  const { name, holder, summary, cause, uses } = value;
  return (
    <section aria-label="Reach of this key" className="flex max-h-[35%] shrink-0 flex-col border-t bg-sunken">
      <div className="flex items-start gap-2 py-2 pr-2 pl-3">
        <KeyRound aria-hidden size={14} className="m-0.75 shrink-0 text-muted" />
        <p className="min-w-0 flex-1 wrap-anywhere">
          <span className="font-mono font-semibold">{name}</span> <span className="text-muted">of {holder}.</span>{' '}
          {summary} <PlaceLink at={cause} />
        </p>
        {uses.total > 0 && (
          <Button
            small
            variant="ghost"
            icon={open ? ChevronDown : ChevronUp}
            aria-label="Containers that use the key"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          />
        )}
      </div>
      {open && uses.total > 0 && (
        <VirtualList key={cursor.line} role="group" aria-label="Uses" slice={uses} estimate={46} onPage={setPage}>
          {(use) => <Use use={use} />}
        </VirtualList>
      )}
    </section>
  );
}
