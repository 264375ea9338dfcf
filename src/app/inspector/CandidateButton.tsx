import { Check, CircleHelp, Minus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { placeText } from '../../engine/model/origin.ts';
import type { Candidate } from '../../engine/report.ts';
import { useWorkbench } from '../state/workbench.ts';
import { ValueText } from '../ui/ValueText.tsx';

const LEAST_LETTERS = 8;

/** The file and its folder, which tells one overlay's `patch.yaml` from another's. It is cut at its start, never its line. */
function Place({ file, line }: { file: string; line?: number }): ReactElement {
  return (
    <span
      dir="rtl"
      className="max-w-full shrink-0 truncate font-mono text-[0.71875rem] decoration-current/40 underline-offset-2 group-hover/candidate:underline"
    >
      <bdi dir="ltr">{placeText({ file: file.split('/').slice(-2).join('/'), line })}</bdi>
    </span>
  );
}

interface Props {
  readonly candidate: Candidate;
  readonly name: string;
  /** True for a winner that something unknown may override. */
  readonly unsure?: boolean;
  /** True where the line above it has its fate. */
  readonly isFateSaid?: boolean;
}

/** Where a candidate comes from and, for a loser, its value. It selects that text, or opens the row where there is none. */
export function CandidateButton({ candidate, name, unsure, isFateSaid }: Props): ReactElement {
  const { fate, value, secret, masked, source, file, line } = candidate;
  const wins = fate === 'wins';
  const Mark = wins ? (unsure ? CircleHelp : Check) : fate === 'shadowed' ? X : Minus;
  const { showOrigin, setView } = useWorkbench.getState();
  return (
    <button
      type="button"
      title={[source, placeText(candidate)].filter(Boolean).join('\n')}
      className="candidate group/candidate h-6 w-full min-w-0 items-center rounded-sm text-left text-xs whitespace-nowrap text-muted"
      onClick={() => (file === undefined ? setView({ row: name }) : showOrigin(candidate))}
    >
      {wins ? (
        <span className="sr-only">{unsure ? 'wins so far' : fate} </span>
      ) : (
        <span className="lost-value truncate [--color-unknown-soft:transparent]">
          <span className={fate === 'shadowed' || isFateSaid ? 'sr-only' : 'italic'}>{fate} </span>
          {fate !== 'skipped' && (
            <ValueText value={value} secret={secret} masked={masked} most={80} className="struck whitespace-pre!" />
          )}{' '}
        </span>
      )}
      <span className="flex min-w-0 items-center gap-1">
        <Mark
          aria-hidden
          size={12}
          strokeWidth={wins && !unsure ? 3 : 2.25}
          className={`shrink-0 ${wins ? (unsure ? 'text-unknown' : 'text-win') : ''}`}
        />
        <span className="flex h-4 min-w-0 flex-1 flex-wrap items-baseline gap-x-2 gap-y-4 overflow-hidden">
          {file !== undefined && (
            <span className={`contents ${wins ? 'text-accent' : ''}`}>
              <Place file={file} line={line} />{' '}
            </span>
          )}
          {/* With room for only a few letters, it wraps out of sight. */}
          <span
            style={{ flexBasis: `${Math.min(source.length, LEAST_LETTERS)}ch` }}
            className={`grow truncate ${wins || file === undefined ? '' : '@max-[40rem]:hidden'}`}
          >
            {source}
          </span>
        </span>
      </span>
    </button>
  );
}
