import type { ReactElement } from 'react';
import { LESSONS, type Lesson } from '../../lessons/index.ts';
import { Prose } from './Prose.tsx';

interface Props {
  readonly lesson: Lesson;
  readonly onGuess: (guess: string | null) => void;
}

export function Question({ lesson, onGuess }: Props): ReactElement {
  return (
    <section aria-label="Question" className="mx-auto w-full max-w-lg">
      <p className="text-xs font-medium text-accent">
        Lesson {LESSONS.indexOf(lesson) + 1} of {LESSONS.length} · {lesson.topic}
      </p>
      <h2 className="mt-1 text-xl font-semibold tracking-tight">
        <Prose text={lesson.title} />
      </h2>
      <p className="mt-2 text-base leading-relaxed text-muted">
        <Prose text={lesson.intro} />
      </p>
      <fieldset className="mt-4 grid min-w-0 gap-2">
        <legend className="mb-2 text-base font-semibold">
          <Prose text={lesson.question} />
        </legend>
        {lesson.choices.map((choice) => (
          <button
            key={choice}
            type="button"
            className="rounded-lg border border-line-strong bg-raised px-3 py-2 text-left font-mono whitespace-pre-wrap wrap-anywhere hover:border-accent hover:bg-accent-soft"
            onClick={() => onGuess(choice)}
          >
            {choice}
          </button>
        ))}
      </fieldset>
      <button type="button" className="link mt-3 py-1" onClick={() => onGuess(null)}>
        Show the answer
      </button>
    </section>
  );
}
