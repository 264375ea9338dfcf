import type { ReactElement } from 'react';
import { LESSONS } from '../../lessons/index.ts';
import { lessonFragment } from '../navigation/address.ts';
import { Prose } from './Prose.tsx';

const TOPICS = [...new Set(LESSONS.map(({ topic }) => topic))];

export default function Gallery(): ReactElement {
  return (
    <main className="min-h-0 flex-1 overflow-y-auto bg-sunken">
      <div className="mx-auto max-w-5xl px-4 py-8 sm:py-10">
        <h2 className="text-2xl font-semibold tracking-tight">Lessons</h2>
        <p className="mt-1 text-base text-muted">
          Predict a value, see why it wins, then change one thing. Each takes about a minute.
        </p>
        {TOPICS.map((topic) => (
          <section key={topic} aria-label={topic} className="mt-8">
            <h3 className="mb-2 text-base font-semibold">{topic}</h3>
            <ul className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
              {LESSONS.filter((lesson) => lesson.topic === topic).map((lesson) => (
                <li key={lesson.id} className="flex min-w-0">
                  <a
                    href={lessonFragment(lesson.id)}
                    className="flex min-w-0 flex-1 gap-3 rounded-lg border bg-surface p-3.5 hover:border-accent"
                  >
                    <span
                      aria-hidden
                      className="flex size-6 shrink-0 items-center justify-center rounded-full bg-accent-soft text-xs font-semibold text-accent"
                    >
                      {LESSONS.indexOf(lesson) + 1}
                    </span>
                    <span className="min-w-0">
                      <span className="block text-base font-semibold">
                        <Prose text={lesson.title} />
                      </span>
                      <span className="mt-1 block leading-relaxed text-muted">
                        <Prose text={lesson.intro} />
                      </span>
                    </span>
                  </a>
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </main>
  );
}
