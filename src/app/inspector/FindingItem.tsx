import { Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Finding, Fix } from '../../engine/model/finding.ts';
import { counted } from '../../engine/model/prose.ts';
import { Prose } from '../lessons/Prose.tsx';
import { showRow } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { SeverityIcon } from '../ui/SeverityIcon.tsx';
import { useEngine } from '../worker/client.ts';

const GROUNDS = { error: 'bg-danger-soft/70', warning: 'bg-warn-soft/60', info: 'bg-sunken' } as const;

export function FindingItem({ finding }: { finding: Finding }): ReactElement {
  const { severity, summary, remedy, realError, rule, variable, containers = [], fixes = [] } = finding;
  const [lead = ''] = summary.split(/(?<=[.:]) /, 1);
  const chosen = useEngine((state) => state.screen?.overview.chosen);
  const container = chosen !== undefined && containers.includes(chosen) ? chosen : containers[0];

  function handleFix(fix: Fix): void {
    useWorkbench.getState().fix(fix, useEngine.getState().resolved?.files ?? {});
    // The button goes with its finding, so the focus needs another place.
    showRow(container ?? chosen, variable);
  }

  return (
    <div className={`flex gap-2 border-b px-3 py-2 ${GROUNDS[severity]}`}>
      <SeverityIcon severity={severity} className="mt-0.75" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p>
          <span className="font-semibold">{lead}</span>
          {summary.slice(lead.length)}{' '}
          <span className="text-muted">
            {!fixes.some(({ title }) => `${title}.` === remedy) && <Prose text={remedy ?? ''} />}
          </span>
        </p>
        {realError && (
          <p className="mt-1 border-l-2 border-line-strong pl-2 font-mono text-xs whitespace-pre-wrap text-muted">
            {realError}
          </p>
        )}
        <div className="mt-1.5 flex flex-wrap items-center gap-x-2.5 gap-y-1">
          {fixes.map((fix) => (
            <Button
              key={fix.title}
              small
              icon={Wrench}
              className="h-auto! min-h-6 shrink! text-left whitespace-normal!"
              onClick={() => handleFix(fix)}
            >
              <span className="sr-only">Fix: </span>
              {fix.title}
            </Button>
          ))}
          {container !== undefined && (variable !== undefined || container !== chosen) && (
            <Button small onClick={() => showRow(container, variable)}>
              {variable === undefined ? 'Show container' : 'Why?'}
            </Button>
          )}
          <PlaceLink at={finding} />
          <span className="text-xs text-muted">
            {rule}
            {container !== chosen && container !== undefined && ` · ${container}`}
            {containers.length > 1 && ` · ${counted(containers.length, 'container')}`}
          </span>
        </div>
      </div>
    </div>
  );
}
