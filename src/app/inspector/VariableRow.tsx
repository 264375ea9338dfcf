import { ChevronRight } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import type { Caveat } from '../../engine/model/caveat.ts';
import { listed } from '../../engine/model/prose.ts';
import { partsOf, valueText } from '../../engine/model/value.ts';
import type { Layer, Row } from '../../engine/report.ts';
import { useWorkbench } from '../state/workbench.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { SeverityIcon } from '../ui/SeverityIcon.tsx';
import { ValueText } from '../ui/ValueText.tsx';
import type { ChainLink, TableLine } from '../worker/protocol.ts';
import { candidatesOf } from '../worker/table-lines.ts';
import { Account } from './Account.tsx';
import { CandidateButton } from './CandidateButton.tsx';
import { Chain } from './Chain.tsx';
import { LayerMarks, type MarkedFate } from './LayerMarks.tsx';
import { RowName } from './RowName.tsx';

export function Chevron({ open }: { open: boolean }): ReactElement {
  return <ChevronRight aria-hidden size={14} className={`mt-0.75 shrink-0 text-muted ${open ? 'rotate-90' : ''}`} />;
}

/** The value as the table shows it: with what a real pod had for its unknown parts. */
function copiedText({ value }: Row): string {
  const { filledUnknowns } = useWorkbench.getState();
  return valueText(
    partsOf(value).map((part) => (typeof part === 'string' ? part : (filledUnknowns.get(part.unknown) ?? part))),
  );
}

function FinalValue({ row }: { row: Row }): ReactElement {
  const { name, value, secret, masked, mayBeOverriddenBy = [] } = row;
  return (
    <div className="relative flex items-start">
      <div className="min-w-0 flex-1 py-2">
        <ValueText value={value} secret={secret} masked={masked} most={100} />
        {mayBeOverriddenBy.length > 0 && (
          <p
            title={listed(mayBeOverriddenBy, 10)}
            className="w-[calc(100%+var(--source))] truncate text-xs text-unknown @max-[40rem]:whitespace-normal"
          >
            unless {listed(mayBeOverriddenBy, 2)} sets it
          </p>
        )}
      </div>
      <CopyButton
        small
        variant="ghost"
        aria-label={`Copy the value of ${name}`}
        className="absolute -right-1.5 mt-1.5 bg-(--ground) opacity-0 group-hover/row:opacity-100 focus:opacity-100 pointer-coarse:static pointer-coarse:-mr-1.5 pointer-coarse:opacity-100"
        text={() => copiedText(row)}
      />
    </div>
  );
}

interface Props {
  readonly line: Exclude<TableLine, { type: 'links' }>;
  readonly layers: readonly Layer[];
  /** For the open row: the builds that lead to it, and the caveats that name it. */
  readonly opened?: { readonly chain: readonly ChainLink[]; readonly caveats: readonly Caveat[] };
  /** Its place among the table's rows, from 1. */
  readonly rowIndex: number;
}

function Lines({ line, layers, opened, rowIndex }: Props): ReactElement {
  const open = opened !== undefined;
  const { name } = line.row;
  const row = line.type === 'set' ? line.row : undefined;
  const candidates = candidatesOf(line);
  const [loser, ...weaker] = row ? row.shadowed : candidates;
  const unsure = Boolean(row?.mayBeOverriddenBy?.length);
  const handleToggle = (): void => useWorkbench.getState().setView({ row: open ? undefined : name });

  function fateIn(layer: string): MarkedFate | undefined {
    if (row?.winner.layerId === layer) return unsure ? 'unsure' : 'wins';
    return candidates.some(({ layerId }) => layerId === layer) ? 'loses' : undefined;
  }

  return (
    <>
      <tr aria-rowindex={rowIndex} className="variable group/row">
        <th scope="row" className="name-cell">
          <button
            type="button"
            aria-expanded={open}
            data-toggle
            className="flex w-full gap-1 py-2 pl-2 text-left font-mono font-semibold"
            onClick={handleToggle}
          >
            <Chevron open={open} />
            <span className={`min-w-0 wrap-anywhere ${row ? '' : 'struck'}`}>
              <RowName name={name} variable={line.type === 'set' ? line.row.variable : undefined} />
            </span>
            {line.severity && line.severity !== 'info' && (
              <SeverityIcon severity={line.severity} className="mt-0.75 ml-0.5" />
            )}
          </button>
        </th>
        <td className="value-cell">
          {row ? <FinalValue row={row} /> : <p className="py-2 text-muted italic">not set: {loser?.fate}</p>}
        </td>
        <td className="source-cell">{row && <CandidateButton candidate={row.winner} name={name} unsure={unsure} />}</td>
        <td className="marks-cell">
          <button
            type="button"
            tabIndex={-1}
            aria-label={`${open ? 'Close' : 'Open'} the layers of ${name}`}
            className="flex w-full justify-end py-2 pr-3"
            onClick={handleToggle}
          >
            <LayerMarks layers={layers} fateIn={fateIn} />
          </button>
        </td>
        <td className="loser-cell">
          {loser && <CandidateButton candidate={loser} name={name} isFateSaid={!row} />}
          {weaker.length > 0 && (
            <button
              type="button"
              tabIndex={-1}
              className="h-6 pr-3 text-right text-xs whitespace-nowrap text-muted hover:text-ink"
              onClick={handleToggle}
            >
              +{weaker.length.toLocaleString('en-US')} more
            </button>
          )}
        </td>
      </tr>
      {opened && (
        <tr aria-rowindex={rowIndex + 1}>
          <td colSpan={5} className="border-t bg-sunken py-3 pr-3 pl-6.5 @max-[40rem]:pl-3">
            <Account
              name={name}
              candidates={candidates}
              layers={layers}
              mayBeOverriddenBy={row?.mayBeOverriddenBy}
              caveats={opened.caveats}
            />
            {opened.chain.length > 0 && <Chain links={opened.chain} />}
          </td>
        </tr>
      )}
    </>
  );
}

/** Each answer from the worker is a fresh copy, though a keystroke changes few of its rows. */
export const VariableRow = memo(Lines, (a, b) => JSON.stringify(a) === JSON.stringify(b));
