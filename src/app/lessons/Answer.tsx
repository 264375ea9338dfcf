import { ArrowRight, CircleCheck, CircleX, Lightbulb, Pencil, RotateCcw, WandSparkles } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { applyTwist, LESSONS, type Lesson } from '../../lessons/index.ts';
import { GALLERY, lessonFragment } from '../navigation/address.ts';
import { markDisposable } from '../persistence/autosave.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { Prose } from './Prose.tsx';
import type { Progress } from './progress.ts';
import { readsAs } from './reads-as.ts';

interface Verdict {
  readonly icon: ReactElement;
  readonly headline: ReactNode;
  readonly explanation: string;
}

const value = (text: string): ReactElement => <code className="whitespace-pre-wrap">{text}</code>;

function verdictOn({ answer, explanation }: Lesson, guess: Progress['guess']): Verdict {
  if (guess === answer)
    return { icon: <CircleCheck className="text-win" />, headline: <>Right: {value(answer)}</>, explanation };
  const headline = (
    <>
      The answer is {value(answer)}
      {guess && <>, not {value(guess)}</>}
    </>
  );
  return {
    icon: guess ? <CircleX className="text-danger" /> : <Lightbulb className="text-accent" />,
    headline,
    explanation,
  };
}

const twistedVerdict = ({ twist }: Lesson): Verdict => ({
  icon: <WandSparkles className="text-accent" />,
  headline: <>Now it is {value(twist.answer)}</>,
  explanation: twist.explanation,
});

const EDITED: Verdict = {
  icon: <Pencil className="text-accent" />,
  headline: 'You have changed the lesson',
  explanation: 'The table follows your edits, so it may no longer show the lesson’s answer.',
};

interface Props {
  readonly lesson: Lesson;
  readonly progress: Progress;
  /** Whether to lead on to the next lesson. */
  readonly continues?: boolean;
}

/** The answer and its reason, and then the one change that gives another. */
export function Answer({ lesson, progress: { guess }, continues }: Props): ReactElement {
  const twisted = useMemo(() => applyTwist(lesson.scenario, lesson.twist), [lesson]);
  const scenario = useWorkbench((state) => state.scenario);
  const [isOriginal, isTwisted] = useMemo(
    () => [readsAs(scenario, lesson.scenario), readsAs(scenario, twisted)],
    [scenario.files, scenario.settings, lesson],
  );
  const { icon, headline, explanation } = isOriginal
    ? verdictOn(lesson, guess)
    : isTwisted
      ? twistedVerdict(lesson)
      : EDITED;
  const next = LESSONS[LESSONS.indexOf(lesson) + 1];
  const card = useRef<HTMLElement>(null);
  // The button that had the focus went with the question.
  useEffect(() => card.current?.focus({ preventScroll: true }), []);
  // A lesson's Secrets are made up and were shown with the question. What the reader types may be real.
  const isAsWritten = isOriginal || isTwisted;
  useEffect(() => useWorkbench.getState().setRevealed(isAsWritten), [isAsWritten]);

  function handleTwist(): void {
    if (!twisted) return;
    markDisposable(twisted);
    useWorkbench.getState().change(lesson.twist.label.replaceAll('`', ''), twisted);
  }
  const handleReset = (): void => useWorkbench.getState().change('Started the lesson over', lesson.scenario);

  return (
    <section
      ref={card}
      tabIndex={-1}
      aria-label="Answer"
      className="flex shrink-0 gap-2.5 border-b bg-sunken p-3 outline-none"
    >
      <span aria-hidden className="mt-px *:size-4.5">
        {icon}
      </span>
      <div className="min-w-0 flex-1">
        <div aria-live="polite">
          <h2 className="text-base font-semibold wrap-anywhere">{headline}</h2>
          <p className="mt-0.5 max-w-3xl leading-relaxed">
            <Prose text={explanation} />
          </p>
        </div>
        <div className="mt-2 flex flex-wrap items-center justify-between gap-2">
          <Button
            variant={isOriginal ? 'primary' : 'secondary'}
            icon={isOriginal ? WandSparkles : RotateCcw}
            className="h-auto! min-h-8 max-w-full py-1 text-left whitespace-normal!"
            onClick={isOriginal ? handleTwist : handleReset}
          >
            {isOriginal ? lesson.twist.label.replaceAll('`', '') : 'Start over'}
          </Button>
          {continues && (
            <a href={next ? lessonFragment(next.id) : GALLERY} className="link flex items-center gap-1 py-1">
              {next ? 'Next lesson' : 'All lessons'} <ArrowRight aria-hidden size={14} />
            </a>
          )}
        </div>
      </div>
    </section>
  );
}
