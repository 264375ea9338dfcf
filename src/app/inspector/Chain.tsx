import { ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { placeText } from '../../engine/model/origin.ts';
import { useWorkbench } from '../state/workbench.ts';
import type { ChainLink } from '../worker/protocol.ts';

/** The builds that lead from the entry folder to what is on screen. Each selects the object that asks for the next. */
export function Chain({ links }: { links: readonly ChainLink[] }): ReactElement {
  return (
    <div className="mt-3 flex gap-2 border-t pt-2 text-xs @max-[40rem]:flex-col @max-[40rem]:gap-1">
      <span className="shrink-0 py-0.5 text-muted">Deployed by</span>
      <ol aria-label="Chain of builds" className="flex min-w-0 flex-wrap items-center gap-y-1">
        {links.map((link, index) => (
          <li key={link.id} className="flex min-w-0 items-center">
            <button
              type="button"
              disabled={link.file === undefined}
              title={[link.detail, placeText(link)].filter(Boolean).join('\n')}
              className="min-w-0 rounded-md border bg-surface px-1.5 py-0.5 text-left wrap-anywhere enabled:hover:border-accent"
              onClick={() => useWorkbench.getState().showOrigin(link)}
            >
              <span className="text-muted">{link.kind}</span> <span className="font-medium">{link.name}</span>
              {link.state !== 'built' && (
                <span className={link.state === 'failed' ? 'text-danger' : 'text-unknown'}> {link.state}</span>
              )}
            </button>
            {index < links.length - 1 && <ChevronRight aria-hidden size={12} className="mx-0.5 shrink-0 text-muted" />}
          </li>
        ))}
      </ol>
    </div>
  );
}
