import type { ReactElement } from 'react';
import { counted } from '../../engine/model/prose.ts';
import type { Word } from '../../engine/report.ts';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { ValueText } from '../ui/ValueText.tsx';

const MOST_STEPS = 40;
const OUTCOMES = {
  expanded: 'becomes',
  escape: 'becomes',
  unknown: 'may become',
  literal: 'stays as written.',
} as const;

/** A text as it was written, and what became of each `$(NAME)` and `$$` in it. */
export function Steps({ written, steps, secret }: Pick<Word, 'written' | 'steps' | 'secret'>): ReactElement {
  return (
    <div className="mt-1.5 rounded-md border bg-surface px-2.5 py-1.5">
      <p className="text-muted">
        Written as <ValueText value={written} secret={secret} className="text-ink" />
      </p>
      <ol className="list-inside list-decimal marker:text-muted">
        {steps.slice(0, MOST_STEPS).map((step, index) => (
          <li key={index} className="mt-1">
            <ValueText value={step.text} secret={secret && step.outcome === 'literal'} most={200} />{' '}
            <span className={step.outcome === 'literal' ? 'font-medium text-warn' : 'text-muted'}>
              {OUTCOMES[step.outcome]}
            </span>{' '}
            {step.outcome !== 'literal' && (
              <ValueText value={step.value} secret={step.secret} most={200} className="mr-1" />
            )}{' '}
            <span className="text-muted">{step.reason}</span> <PlaceLink at={step.from} />
          </li>
        ))}
      </ol>
      {steps.length > MOST_STEPS && (
        <p className="text-muted">… and {counted(steps.length - MOST_STEPS, 'more step')}.</p>
      )}
    </div>
  );
}
