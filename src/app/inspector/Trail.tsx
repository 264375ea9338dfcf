import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { type Origin, placeText } from '../../engine/model/origin.ts';
import { baseName } from '../../engine/model/paths.ts';
import { counted } from '../../engine/model/prose.ts';
import type { Candidate } from '../../engine/report.ts';
import { Prose } from '../lessons/Prose.tsx';
import { useWorkbench } from '../state/workbench.ts';
import { Breakable } from '../ui/Breakable.tsx';
import { ValueText } from '../ui/ValueText.tsx';
import { useAnswer } from '../worker/use-answer.ts';
import { inspectorTasks } from './inspector-tasks.ts';
import type { QuotedStep } from './trail-steps.ts';
import { keepOpenRowInView } from './use-row-in-view.ts';

/** A library chart puts dozens of tests around each variable. */
const MOST_CONDITIONS = 3;

const LABELS = {
  value: 'Value',
  input: 'Input',
  template: 'Template',
  'hard-coded': 'Template',
  condition: 'Condition',
  switch: 'Switch',
} as const;

interface StepProps {
  readonly label: string;
  readonly at?: Partial<Origin>;
  readonly children: ReactNode;
}

/** The whole line selects the step's text. */
function Step({ label, at, children }: StepProps): ReactElement {
  const body = (
    <>
      <span className="text-xs/5 font-medium text-muted [grid-area:kind]">{label} </span>
      <span className="min-w-0 [grid-area:text]">{children} </span>
      {at?.file !== undefined && (
        <span
          className="link max-w-52 self-start justify-self-end truncate font-mono text-xs/5 [grid-area:place]"
          dir="rtl"
        >
          <bdi dir="ltr">{placeText({ ...at, file: baseName(at.file) })}</bdi>
        </span>
      )}
    </>
  );
  return (
    <li>
      {at?.file === undefined ? (
        <div className="trail-step">{body}</div>
      ) : (
        <button
          type="button"
          title={placeText(at)}
          className="trail-step hover:bg-hover"
          onClick={() => useWorkbench.getState().showOrigin(at)}
        >
          {body}
        </button>
      )}
    </li>
  );
}

/** A step's text, in which the key that it is about stands out. */
function Sentence({ step: { text, path } }: { step: QuotedStep }): ReactElement {
  const key = path !== undefined && text.startsWith(path) ? path : '';
  return (
    <>
      <span className="font-mono text-xs font-semibold">
        <Breakable text={key} />
      </span>
      <Prose text={text.slice(key.length)} />
    </>
  );
}

/** Of many conditions, only the first few that a values line of their own decides. The others mostly test the value's shape. */
function mainSteps(steps: readonly QuotedStep[]): readonly QuotedStep[] {
  const conditions = steps.filter(({ kind }) => kind === 'condition');
  if (conditions.length <= MOST_CONDITIONS + 1) return steps;
  const kept = conditions.filter((each) => steps[steps.indexOf(each) + 1]?.kind === 'switch').slice(0, MOST_CONDITIONS);
  const ownerAt = (index: number): QuotedStep | undefined =>
    steps.slice(0, index + 1).findLast(({ kind }) => kind === 'condition');
  return steps.filter((_, index) => {
    const owner = ownerAt(index);
    return !owner || kept.includes(owner);
  });
}

/** A winner's way from the reader's line, through the template and its conditions, to the process. */
export default function Trail({ name, winner }: { name: string; winner: Candidate }): ReactElement | null {
  const { value: steps = [] } = useAnswer(() => inspectorTasks.trail(name), [name]);
  const [isWhole, setIsWhole] = useState(false);
  const isDrawn = steps.length > 0;
  useEffect(() => {
    if (isDrawn) keepOpenRowInView();
  }, [isDrawn]);
  if (!isDrawn) return null;
  const { holder, via, value, secret, masked } = winner;
  const shown = isWhole ? steps : mainSteps(steps);
  const folded = steps.filter((step) => step.kind === 'condition' && !shown.includes(step)).length;
  return (
    <ol aria-label={`The way of ${name}`} className="mt-1.5 overflow-hidden rounded-md border bg-surface py-1">
      {shown.map((step, index) => (
        <Step key={index} label={LABELS[step.kind]} at={step}>
          <Sentence step={step} />{' '}
          {step.excerpt && <code className="block truncate text-xs text-muted">{step.excerpt}</code>}
        </Step>
      ))}
      {folded > 0 && (
        <Step label="">
          <button type="button" className="link text-xs" onClick={() => setIsWhole(true)}>
            Show {counted(folded, shown.some(({ kind }) => kind === 'condition') ? 'more condition' : 'condition')}
          </button>
        </Step>
      )}
      {holder && (
        <Step label={holder.kind} at={via}>
          The container reads it from {holder.name}.
        </Step>
      )}
      <Step label="Process">
        <span className="font-mono">{name}=</span>
        <ValueText value={value} secret={secret} masked={masked} most={200} />
      </Step>
    </ol>
  );
}
