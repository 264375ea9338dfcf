import { type ReactElement, type ReactNode, useId } from 'react';
import type { Lesson } from '../../lessons/index.ts';
import { Answer } from '../lessons/Answer.tsx';
import { LessonFiles } from '../lessons/LessonFiles.tsx';
import { advance, useProgress } from '../lessons/progress.ts';
import { Question } from '../lessons/Question.tsx';

/** The question first; `children`, the source and the table, come with the answer. */
export default function EmbeddedLesson({ lesson, children }: { lesson: Lesson; children: ReactNode }): ReactElement {
  const id = useId();
  const progress = useProgress((all) => all[id]);
  if (progress) {
    return (
      <>
        <Answer lesson={lesson} progress={progress} />
        {children}
      </>
    );
  }
  return (
    <div className="grid grid-cols-1 items-start gap-5 bg-sunken p-4 sm:grid-cols-2">
      <Question lesson={lesson} onGuess={(guess) => advance(id, { guess })} />
      <LessonFiles lesson={lesson} />
    </div>
  );
}
