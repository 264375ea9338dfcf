import { Fragment, type ReactElement, type ReactNode } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { MASK } from '../../engine/model/secrecy.ts';
import { partsOf, type Value } from '../../engine/model/value.ts';
import { useWorkbench } from '../state/workbench.ts';

const MARKS = new Map([
  ['\n', { sign: '\\n', name: 'newline' }],
  ['\r', { sign: '\\r', name: 'carriage return' }],
  ['\t', { sign: '\\t', name: 'tab' }],
  [' ', { sign: '·', name: 'space' }],
]);
const UNSEEN = /((?! )[\p{Cc}\p{Cf}\p{Z}])/u;
/** Blanks at one end of a value that are drawn one by one. */
const MOST_BLANKS = 16;

function mark(character: string, key: number): ReactElement {
  const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  const { sign, name } = MARKS.get(character) ?? { sign: code, name: code };
  return (
    <span
      key={key}
      role="img"
      aria-label={name}
      title={name}
      className="mx-px rounded-sm bg-warn-soft px-0.5 text-warn"
    >
      {sign}
    </span>
  );
}

interface Ends {
  readonly first: boolean;
  readonly last: boolean;
}

function drawn(text: string, { first, last }: Ends, masked: boolean): ReactNode {
  const head = text.slice(0, MOST_BLANKS);
  const start = first ? head.length - head.trimStart().length : 0;
  const tail = text.slice(start).slice(-MOST_BLANKS);
  const end = text.length - (last ? tail.length - tail.trimEnd().length : 0);
  const middle = text.slice(start, end);
  return (
    <>
      {Array.from(text.slice(0, start), mark)}
      {masked
        ? middle && (
            <span role="img" aria-label="masked secret">
              {MASK}
            </span>
          )
        : middle.split(UNSEEN).map((piece, index) => (index % 2 ? mark(piece, index) : piece))}
      {Array.from(text.slice(end), mark)}
    </>
  );
}

interface Props {
  readonly value: Value;
  /** Masks the known parts until the reader reveals secrets. Blanks at either end are drawn all the same. */
  readonly secret?: boolean;
  /** Drawn in place of the whole mask, where only a part of the value is secret. */
  readonly masked?: Value;
  /** Characters to draw before the rest is only counted. */
  readonly most?: number;
  /** False where the value is not the chosen container's, so that what was observed in its pod does not apply. */
  readonly fill?: boolean;
  readonly className?: string;
}

/** A value, with its unknown parts labelled and its invisible characters drawn. */
export function ValueText({
  value,
  secret,
  masked: partly,
  most = 2000,
  fill = true,
  className = '',
}: Props): ReactElement {
  const isHidden = useWorkbench((state) => secret === true && !state.revealed);
  const masked = isHidden && partly === undefined;
  const filled = useWorkbench((state) => state.filledUnknowns);
  if (value === '') return <span className={`font-sans text-muted italic ${className}`}>empty</span>;

  const parts = partsOf(isHidden ? (partly ?? value) : value);
  const pieces: ReactNode[] = [];
  let room = most;
  for (const [index, part] of parts.entries()) {
    const ends = { first: index === 0, last: index === parts.length - 1 };
    if (room <= 0) {
      pieces.push('…');
      break;
    }
    if (typeof part !== 'string') {
      const observed = fill ? filled.get(part.unknown) : undefined;
      pieces.push(
        observed === undefined ? (
          <span
            key={index}
            title="Unknown: the files do not decide this"
            className="rounded-sm bg-unknown-soft text-unknown"
          >
            ‹{part.unknown}›
          </span>
        ) : (
          <span
            key={index}
            title={`Observed in your pod: ${part.unknown}`}
            className="text-unknown underline decoration-dotted"
          >
            {drawn(observed.slice(0, most), ends, masked)}
          </span>
        ),
      );
    } else if (masked || part.length <= room) {
      pieces.push(<Fragment key={index}>{drawn(part, ends, masked)}</Fragment>);
    } else {
      pieces.push(
        <Fragment key={index}>
          {drawn(part.slice(0, room), { ...ends, last: false }, false)}
          <span className="font-sans text-muted">… {counted(part.length - room, 'more character')}</span>
          {ends.last && drawn(part.slice(Math.max(room, part.trimEnd().length)).slice(-MOST_BLANKS), ends, false)}
        </Fragment>,
      );
    }
    room -= typeof part === 'string' && !masked ? part.length : MASK.length;
  }
  return <span className={`font-mono whitespace-pre-wrap wrap-anywhere ${className}`}>{pieces}</span>;
}
