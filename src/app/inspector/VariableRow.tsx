import { Check, ChevronRight } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import { placeText } from '../../engine/model/origin.ts';
import { listed } from '../../engine/model/prose.ts';
import { valueText } from '../../engine/model/value.ts';
import type { Candidate, Layer } from '../../engine/report.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Breakable } from '../ui/Breakable.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { endOf } from '../ui/folder-names.ts';
import { SeverityIcon } from '../ui/SeverityIcon.tsx';
import { ValueText } from '../ui/ValueText.tsx';
import type { TableLine } from '../worker/protocol.ts';
import { candidatesOf } from '../worker/table-lines.ts';
import { Account } from './Account.tsx';

const MOST_IN_CELL = 3;
/** Any other name may have characters that need drawing. */
const PLAIN_NAME = /^[\w.-]{1,200}$/;

interface CandidateProps {
  readonly candidate: Candidate;
  readonly name: string;
  /** A winner with no rival is only a mark, since its value stands beside the name. */
  readonly alone: boolean;
}

function CandidateButton({ candidate, name, alone }: CandidateProps): ReactElement {
  const { fate, value, secret, source, file } = candidate;
  const wins = fate === 'wins';
  const { showOrigin, setView } = useWorkbench.getState();
  return (
    <button
      type="button"
      title={[source, placeText(candidate), !secret && valueText(value).slice(0, 200)].filter(Boolean).join('\n')}
      className={`flex min-h-6 max-w-full min-w-6 items-center gap-x-1 rounded-md px-1.5 text-xs [--color-unknown-soft:transparent] hover:ring-1 hover:ring-current ${wins ? 'text-win' : 'flex-wrap text-muted'} ${wins && !alone ? 'bg-win-soft' : ''}`}
      onClick={() => (file === undefined ? setView({ row: name }) : showOrigin(candidate))}
    >
      {wins && <Check aria-hidden size={12} strokeWidth={3} className="shrink-0" />}
      <span className={wins || fate === 'shadowed' ? 'sr-only' : 'text-[0.6875rem] italic'}>{fate} </span>
      {fate !== 'skipped' && !alone && (
        <ValueText
          value={value}
          secret={secret}
          most={80}
          className={`truncate whitespace-pre! ${wins ? '' : 'struck'}`}
        />
      )}
    </button>
  );
}

export function Chevron({ open }: { open: boolean }): ReactElement {
  return <ChevronRight aria-hidden size={14} className={`mt-0.75 shrink-0 text-muted ${open ? 'rotate-90' : ''}`} />;
}

interface Props {
  readonly line: Exclude<TableLine, { type: 'links' }>;
  readonly layers: readonly Layer[];
  readonly open: boolean;
  /** Its place among the table's rows, from 1. */
  readonly rowIndex: number;
}

function Row({ line, layers, open, rowIndex }: Props): ReactElement {
  const { name } = line.row;
  const row = line.type === 'set' ? line.row : undefined;
  const candidates = candidatesOf(line);
  return (
    <>
      <tr aria-rowindex={rowIndex} className="variable group/row">
        <th scope="row" className="name-cell">
          <button
            type="button"
            aria-expanded={open}
            data-toggle
            className="flex w-full gap-1 py-2 pr-2 pl-2 text-left font-mono font-semibold"
            onClick={() => useWorkbench.getState().setView({ row: open ? undefined : name })}
          >
            <Chevron open={open} />
            <span className={`min-w-0 wrap-anywhere ${row ? '' : 'struck'}`}>
              {PLAIN_NAME.test(name) ? <Breakable text={name} /> : <ValueText value={name} most={200} />}
            </span>
            {line.severity && line.severity !== 'info' && (
              <SeverityIcon severity={line.severity} className="mt-0.75 ml-0.5" />
            )}
          </button>
        </th>
        <td className="value-cell">
          {row ? (
            <div className="relative flex items-start">
              <div className="min-w-0 flex-1 py-2">
                <ValueText value={row.value} secret={row.secret} most={100} />
                {row.mayBeOverriddenBy && row.mayBeOverriddenBy.length > 0 && (
                  <p className="text-xs text-unknown">unless {listed(row.mayBeOverriddenBy, 2)} sets it</p>
                )}
              </div>
              <CopyButton
                small
                variant="ghost"
                aria-label={`Copy the value of ${name}`}
                className="absolute -right-1.5 mt-1.5 bg-(--ground) opacity-0 group-hover/row:opacity-100 focus:opacity-100 pointer-coarse:static pointer-coarse:opacity-100"
                text={valueText(row.value)}
              />
            </div>
          ) : (
            <p className="py-2 text-muted italic">not set: {candidates[0]?.fate}</p>
          )}
        </td>
        {layers.map(({ id, title, detail }) => {
          const own = candidates.filter(({ layerId }) => layerId === id);
          return (
            <td key={id} className="layer-cell" data-layer={detail ? `${endOf(title, 2)} · ${detail}` : title}>
              {own.slice(0, MOST_IN_CELL).map((candidate, index) => (
                <CandidateButton key={index} candidate={candidate} name={name} alone={row?.shadowed.length === 0} />
              ))}
              {own.length > MOST_IN_CELL && (
                <span className="px-1.5 text-xs text-muted">{own.length - MOST_IN_CELL} more</span>
              )}
            </td>
          );
        })}
      </tr>
      {open && (
        <tr aria-rowindex={rowIndex + 1}>
          <td colSpan={layers.length + 2} className="wide-cell bg-sunken">
            <div className="pinned py-3 pr-3 pl-6.5">
              <Account name={name} candidates={candidates} mayBeOverriddenBy={row?.mayBeOverriddenBy} />
            </div>
          </td>
        </tr>
      )}
    </>
  );
}

/** Each answer from the worker is a fresh copy, though a keystroke changes few of its rows. */
export const VariableRow = memo(Row, (a, b) => JSON.stringify(a) === JSON.stringify(b));
