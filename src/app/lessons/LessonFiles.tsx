import type { ReactElement } from 'react';
import type { Lesson } from '../../lessons/index.ts';

const KEY = /^(\s*(?:- )*[\w./-]+)(?=:(?: |$)|=)/;

/** Every file at once, with the lines that name the variable picked out. The editor's marks would tell the answer. */
export function LessonFiles({ lesson: { scenario, subject } }: { lesson: Lesson }): ReactElement {
  const namesSubject = (line: string): boolean => 'variable' in subject && line.split(/\W/).includes(subject.variable);
  return (
    <div className="grid grid-cols-1 content-start gap-3">
      {Object.entries(scenario.files).map(([path, text]) => (
        <figure key={path} className="overflow-hidden rounded-lg border bg-surface">
          <figcaption className="border-b px-3 py-1.5 font-mono text-xs text-muted">{path}</figcaption>
          <pre className="py-2 font-mono text-[12.5px]/5 whitespace-pre-wrap wrap-anywhere">
            {text.split(/(?<=\n)/).map((line, index) => {
              const key = KEY.exec(line.trimEnd())?.[1] ?? '';
              return (
                <span key={index} className={`block px-3 ${namesSubject(line) ? 'bg-accent-soft' : ''}`}>
                  <span className="text-key">{key}</span>
                  {line.slice(key.length)}
                </span>
              );
            })}
          </pre>
        </figure>
      ))}
    </div>
  );
}
