import type { ReactElement } from 'react';
import type { Lesson } from '../../lessons/index.ts';
import { sameInput } from '../navigation/visit.ts';
import { openIfScenario } from '../sharing/scenario-file.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Workbench } from '../workbench/Workbench.tsx';
import { Answer } from './Answer.tsx';
import { LessonFiles } from './LessonFiles.tsx';
import { advance, useProgress } from './progress.ts';
import { Question } from './Question.tsx';

/** The question with the files, and after a prediction the whole workbench under the answer. */
export default function LessonPage({ visitId, lesson }: { visitId: string; lesson: Lesson }): ReactElement {
  const progress = useProgress((all) => all[visitId]);
  const isOriginal = useWorkbench((state) => sameInput(state.scenario, lesson.scenario));
  const isComparing = useWorkbench((state) => state.scenario.view?.compare !== undefined);
  if (progress || !isOriginal || isComparing) {
    const answer = <Answer lesson={lesson} progress={progress ?? {}} continues />;
    return <Workbench banner={answer} openSaved={openIfScenario} />;
  }
  return (
    <main className="min-h-0 flex-1 overflow-y-auto bg-sunken">
      <div className="mx-auto grid max-w-6xl grid-cols-1 items-start gap-x-10 gap-y-5 p-4 md:grid-cols-2 md:py-8">
        <div className="md:sticky md:top-8 md:order-2">
          <Question lesson={lesson} onGuess={(guess) => advance(visitId, { guess })} />
        </div>
        <LessonFiles lesson={lesson} />
      </div>
    </main>
  );
}
