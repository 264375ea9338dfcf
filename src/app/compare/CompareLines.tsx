import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { counted } from '../../engine/model/prose.ts';
import type { ChangeKind } from '../../engine/query/compare.ts';
import { StatusChip } from '../inspector/StatusChip.tsx';
import { Breakable } from '../ui/Breakable.tsx';
import { Button } from '../ui/Button.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { ValueText } from '../ui/ValueText.tsx';
import type { Cell, Compared, CompareLine } from './tasks.ts';

/** The name and the two sides. The pickers above the list use it too, so that each heads its column. */
export const COLUMNS = 'grid grid-cols-2 gap-x-3 px-3 @2xl:grid-cols-[minmax(0,3fr)_minmax(0,4fr)_minmax(0,4fr)]';

const CHANGES: Readonly<Record<ChangeKind, { readonly sign: string; readonly colours: string }>> = {
  changed: { sign: '≠', colours: 'bg-warn-soft text-warn' },
  added: { sign: '+', colours: 'bg-win-soft text-win' },
  removed: { sign: '−', colours: 'bg-danger-soft text-danger' },
};

export function ChangeChip({ change, count }: { change: ChangeKind; count?: number }): ReactElement {
  const { sign, colours } = CHANGES[change];
  return (
    <span className={`chip ${colours}`}>
      {count === undefined ? <span aria-hidden>{sign}</span> : `${count.toLocaleString('en-US')} `}
      {change}
    </span>
  );
}

function SideValue({ cell, label }: { cell: Cell | undefined; label: string }): ReactElement {
  return (
    <div className="min-w-0">
      <dt className="sr-only">{label}</dt>
      <dd className={`h-full rounded-md border px-2 py-1 ${cell ? 'bg-sunken' : 'border-dashed text-muted italic'}`}>
        {cell ? (
          <ValueText value={cell.value} secret={cell.secret} fill={false} most={600} className="block" />
        ) : (
          'not set'
        )}
        <PlaceLink at={cell?.at} />
      </dd>
    </div>
  );
}

type LineOf<Type> = Extract<CompareLine, { type: Type }>;

function Change({ line, labels }: { line: LineOf<'change'>; labels: Compared['labels'] }): ReactElement {
  const { name, change, cells, reason } = line;
  return (
    <article aria-label={name} className={`${COLUMNS} gap-y-1.5 border-b py-2`}>
      <div className="flex flex-wrap content-start items-center gap-x-2 gap-y-1 @max-2xl:col-span-2 @2xl:row-span-2 @2xl:pt-1">
        <span className="font-mono font-semibold wrap-anywhere">
          <Breakable text={name} />
        </span>
        <ChangeChip change={change} />
      </div>
      <dl className="col-span-2 grid grid-cols-subgrid">
        <SideValue cell={cells[0]} label={labels[0]} />
        <SideValue cell={cells[1]} label={labels[1]} />
      </dl>
      {reason && <p className="col-span-2 wrap-anywhere text-muted">{reason}</p>}
    </article>
  );
}

function ContainerHeading({ line }: { line: LineOf<'container'> }): ReactElement {
  const { labels, statuses, unchanged, statusReason } = line;
  const [left, right] = labels;
  return (
    <div className="border-b bg-sunken px-3 py-1.5 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2">
        <h3 className="font-semibold">{left && right && left !== right ? `${left} → ${right}` : (left ?? right)}</h3>
        {statuses[0] && statuses[1] && statuses[0] !== statuses[1] && (
          <span className="flex items-center gap-1">
            <StatusChip status={statuses[0]} /> → <StatusChip status={statuses[1]} />
          </span>
        )}
        <span className={`ml-auto text-xs ${left && right ? 'text-muted' : 'font-medium text-warn'}`}>
          {left && right ? `${counted(unchanged, 'variable')} the same` : `only on the ${left ? 'left' : 'right'}`}
        </span>
      </div>
      {statusReason && <p className="text-danger">{statusReason}</p>}
    </div>
  );
}

interface Props {
  readonly line: CompareLine;
  readonly labels: Compared['labels'];
  readonly linksOpen: boolean;
  readonly onToggleLinks: () => void;
}

export function Line({ line, labels, linksOpen, onToggleLinks }: Props): ReactElement {
  if (line.type === 'container') return <ContainerHeading line={line} />;
  if (line.type === 'change') return <Change line={line} labels={labels} />;
  return (
    <div className="border-b px-1.5 py-1">
      <Button
        small
        variant="ghost"
        icon={linksOpen ? ChevronDown : ChevronRight}
        aria-expanded={linksOpen}
        onClick={onToggleLinks}
      >
        {counted(line.count, 'Service link')} {line.count === 1 ? 'differs' : 'differ'}
      </Button>
    </div>
  );
}
