import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { counted } from '../../engine/model/prose.ts';
import type { EditedLine } from '../../engine/query/diff/index.ts';
import { StatusChip } from '../inspector/StatusChip.tsx';
import { Breakable } from '../ui/Breakable.tsx';
import { Button } from '../ui/Button.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { SeverityIcon } from '../ui/SeverityIcon.tsx';
import { ValueText } from '../ui/ValueText.tsx';
import type { Cell, Compared, CompareLine, Verdict } from './lines.ts';

/** The name and the two sides. The pickers above the list use it too, so that each heads its column. */
export const COLUMNS = 'grid grid-cols-2 gap-x-3 px-3 @2xl:grid-cols-[minmax(0,3fr)_minmax(0,4fr)_minmax(0,4fr)]';

const VERDICTS: Readonly<Record<Verdict, { readonly sign: string; readonly word: string; readonly colours: string }>> =
  {
    changed: { sign: '≠', word: 'changed', colours: 'bg-warn-soft text-warn' },
    added: { sign: '+', word: 'added', colours: 'bg-win-soft text-win' },
    removed: { sign: '−', word: 'removed', colours: 'bg-danger-soft text-danger' },
    unsure: { sign: '?', word: 'may differ', colours: 'bg-unknown-soft text-unknown' },
  };

export function VerdictChip({ verdict, count }: { verdict: Verdict; count?: number }): ReactElement {
  const { sign, word, colours } = VERDICTS[verdict];
  return (
    <span className={`chip ${colours}`}>
      {count === undefined ? <span aria-hidden>{sign}</span> : `${count.toLocaleString('en-US')} `}
      {word}
    </span>
  );
}

function SideValue({
  cell,
  label,
  isUnsure,
}: {
  cell: Cell | undefined;
  label: string;
  isUnsure: boolean;
}): ReactElement {
  return (
    <div className="min-w-0">
      <dt className="sr-only">{label}</dt>
      <dd className={`h-full rounded-md border px-2 py-1 ${cell ? 'bg-sunken' : 'border-dashed text-muted italic'}`}>
        {cell ? <ValueText {...cell} fill={false} most={600} className="block" /> : isUnsure ? 'not known' : 'not set'}
        {cell?.source && <span className="mr-1.5 text-xs wrap-anywhere text-muted">{cell.source}</span>}
        <PlaceLink at={cell?.at} />
      </dd>
    </div>
  );
}

/** A line that was taken out is no longer in the editor, so it is named and not linked. */
function Causes({ causes }: { causes: readonly EditedLine[] }): ReactElement {
  return (
    <p className="col-span-2 flex flex-wrap items-baseline gap-x-2 text-xs text-muted @2xl:col-start-2">
      Through your edit of
      {causes.map((cause, at) =>
        cause.side === 'after' ? (
          <PlaceLink key={at} at={cause} />
        ) : (
          <span key={at} className="wrap-anywhere">
            former line {cause.line} of {cause.file}
          </span>
        ),
      )}
    </p>
  );
}

type LineOf<Type> = Extract<CompareLine, { type: Type }>;

function Change({ line, labels }: { line: LineOf<'change'>; labels: Compared['labels'] }): ReactElement {
  const { name, verdict, cells, reason, causes } = line;
  return (
    <article aria-label={name} className={`${COLUMNS} gap-y-1.5 border-b py-2`}>
      <div className="flex flex-wrap content-start items-center gap-x-2 gap-y-1 @max-2xl:col-span-2 @2xl:pt-1">
        <span className="font-mono font-semibold wrap-anywhere">
          <Breakable text={name} />
        </span>
        <VerdictChip verdict={verdict} />
      </div>
      <dl className="col-span-2 grid grid-cols-subgrid">
        <SideValue cell={cells[0]} label={labels[0]} isUnsure={verdict === 'unsure'} />
        <SideValue cell={cells[1]} label={labels[1]} isUnsure={verdict === 'unsure'} />
      </dl>
      {reason && <p className="col-span-2 wrap-anywhere text-muted @2xl:col-start-2">{reason}</p>}
      {causes && causes.length > 0 && <Causes causes={causes} />}
    </article>
  );
}

function ContainerHeading({ line }: { line: LineOf<'container'> }): ReactElement {
  const { labels, statuses, aside, statusReason, doubt } = line;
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
        <span className={`ml-auto text-xs ${left && right ? 'text-muted' : 'font-medium text-warn'}`}>{aside}</span>
      </div>
      {statusReason && <p className="text-danger">{statusReason}</p>}
      {doubt && <p className="text-unknown">{doubt}</p>}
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
  if (line.type === 'note') {
    return (
      <div className="flex gap-2 border-b px-3 py-1.5">
        <SeverityIcon severity={line.tone} />
        <p className="min-w-0 wrap-anywhere">
          {line.text} <PlaceLink at={line.at} />
        </p>
      </div>
    );
  }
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
