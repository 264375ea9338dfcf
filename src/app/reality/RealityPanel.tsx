import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import type { Verdict } from '../../engine/query/check-env.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { useEngine } from '../worker/client.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { CheckedRow, VERDICTS } from './CheckedRow.tsx';
import { ImageChoice } from './ImageChoice.tsx';
import { OutputBox } from './OutputBox.tsx';
import { usePasted } from './pasted.ts';
import { realityTasks } from './reality-tasks.ts';
import type { Checked } from './tasks.ts';

function Summary({ checked }: { checked: Checked }): ReactElement {
  const { notableCounts, filled, likelier, isPartial, skippedLines } = checked;
  const counts = { ...notableCounts, matches: checked.counts.matches };
  const routine = Object.values(checked.counts).reduce((a, b) => a + b) - Object.values(counts).reduce((a, b) => a + b);
  const verdicts = (Object.keys(VERDICTS) as Verdict[]).filter((verdict) => counts[verdict] > 0);
  return (
    <div role="status" className="grid gap-1 border-b bg-sunken px-3 py-2 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {verdicts.map((verdict) => (
          <span key={verdict} className={`chip ${VERDICTS[verdict].colours}`}>
            {counts[verdict].toLocaleString('en-US')} {VERDICTS[verdict].counted}
          </span>
        ))}
        {routine > 0 && <span className="chip bg-surface text-muted">{routine.toLocaleString('en-US')} routine</span>}
        <span className="text-muted">
          {!likelier && filled.size > 0 && `It fills ${counted(filled.size, 'unknown part')} of the table. `}
          {skippedLines > 0 && `Skipped ${counted(skippedLines, 'line')} of the terminal’s own.`}
        </span>
      </p>
      {isPartial && (
        <p className="text-muted">
          The output lacks what every pod has, so it is taken to be a part, and what is missing is folded.
        </p>
      )}
      {likelier && (
        <p className="text-warn">
          This output fits another container better.{' '}
          <button
            type="button"
            className="link text-left"
            onClick={() => useWorkbench.getState().setView({ container: likelier.id, row: undefined })}
          >
            Check {likelier.label}
          </button>
        </p>
      )}
    </div>
  );
}

/** Holds what a real pod printed against the chosen container, and takes its image's Dockerfile or config. */
export default function RealityPanel(): ReactElement {
  const container = useEngine((state) => state.screen?.table?.container);
  const output = usePasted((state) => state.output);
  const [routineOpen, setRoutineOpen] = useState(false);
  const [page, setPage] = useState(0);
  const { value, error } = useAnswer(
    () => realityTasks.checked({ output, routineOpen, page }),
    [output, routineOpen, page],
  );
  const checked = output !== '' && value?.container === container?.id ? value : undefined;
  useEffect(() => {
    // Another container's addresses and names must not pass for this one's.
    if (checked) useWorkbench.getState().setFilledUnknowns(checked.likelier ? new Map() : checked.filled);
  }, [checked]);

  if (!container) return <p className="p-8 text-center text-muted">There is no container to check.</p>;
  const problem = error ?? checked?.problem;
  return (
    <div className="flex min-h-0 flex-auto flex-col overflow-y-auto">
      <OutputBox container={container} />
      {container.image && <ImageChoice key={container.image} image={container.image} />}
      {problem ? (
        <p role="alert" className="bg-danger-soft px-3 py-2 text-danger">
          {problem}
        </p>
      ) : checked ? (
        <>
          <Summary checked={checked} />
          <VirtualList
            role="region"
            aria-label="Checked variables"
            slice={checked.lines}
            estimate={70}
            onPage={setPage}
            className="flex-1 basis-48 shrink-0"
          >
            {(line) =>
              'folded' in line ? (
                <div className="border-b px-1.5 py-1">
                  <Button
                    small
                    variant="ghost"
                    icon={routineOpen ? ChevronDown : ChevronRight}
                    aria-expanded={routineOpen}
                    onClick={() => setRoutineOpen(!routineOpen)}
                  >
                    {line.folded.toLocaleString('en-US')} matching or routine
                  </Button>
                </div>
              ) : (
                <CheckedRow line={line} />
              )
            }
          </VirtualList>
        </>
      ) : (
        output.trim() !== '' && <p className="p-8 text-center text-muted">Checking…</p>
      )}
    </div>
  );
}
