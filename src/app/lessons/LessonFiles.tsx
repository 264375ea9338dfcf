import type { ReactElement } from 'react';
import type { Files } from '../../engine/scenario.ts';

/** Every file at once, without the editor's marks, which would give the answer away. */
export function LessonFiles({ files }: { files: Files }): ReactElement {
  return (
    <div className="grid grid-cols-1 content-start gap-3">
      {Object.entries(files).map(([path, text]) => (
        <figure key={path} className="overflow-hidden rounded-lg border bg-surface">
          <figcaption className="border-b px-3 py-1.5 font-mono text-xs text-muted">{path}</figcaption>
          <pre className="p-3 font-mono leading-5 whitespace-pre-wrap wrap-anywhere">{text}</pre>
        </figure>
      ))}
    </div>
  );
}
