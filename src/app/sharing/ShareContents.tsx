import type { ReactElement, ReactNode } from 'react';
import { counted, listed } from '../../engine/model/prose.ts';
import type { SharePreview } from './tasks.ts';

const CODE = 'mt-1 max-h-48 overflow-auto rounded-md border bg-sunken p-2 font-mono text-xs';

function Entry({ term, children }: { term: string; children: ReactNode }): ReactElement {
  return (
    <>
      <dt className="text-muted">{term}</dt>
      <dd className="min-w-0 wrap-anywhere">{children}</dd>
    </>
  );
}

function Listing({ summary, text }: { summary: ReactNode; text: string }): ReactElement {
  return (
    <details>
      <summary className="marker:text-muted">{summary}</summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to be reachable by keyboard. */}
      <pre tabIndex={0} className={CODE}>
        {text}
      </pre>
    </details>
  );
}

const settingText = (value: unknown): string =>
  typeof value === 'object' ? listed(Array.isArray(value) ? value : Object.keys(value ?? {})) : String(value);

/** All that a link or a file holds, with each file's text as the recipient gets it. */
export function ShareContents({ preview }: { preview: SharePreview }): ReactElement {
  const { files, fileCount, settings = {}, view = {} } = preview;
  const shown = [view.container, view.row && `row ${view.row}`, view.compare && 'the comparison'].filter(Boolean);
  return (
    <dl className="grid grid-cols-[4rem_minmax(0,1fr)] gap-x-3 gap-y-2">
      <Entry term={counted(fileCount, 'file')}>
        <div className="max-h-72 overflow-y-auto">
          {files.map(({ path, size, text }) => (
            <Listing
              key={path}
              summary={
                <>
                  <span className="font-mono">{path}</span>{' '}
                  <span className="text-xs text-muted">{counted(size, 'character')}</span>
                </>
              }
              text={text.length < size ? `${text}…` : text}
            />
          ))}
          {fileCount > files.length && (
            <p className="text-muted">and {counted(fileCount - files.length, 'more file')}</p>
          )}
        </div>
      </Entry>
      <Entry term="Settings">
        <span className="flex flex-wrap gap-1">
          {Object.entries(settings).map(([name, value]) => (
            <span key={name} className="chip shrink bg-hover font-normal whitespace-normal">
              {name} {settingText(value)}
            </span>
          ))}
        </span>
      </Entry>
      {shown.length > 0 && <Entry term="Opens at">{shown.join(', ')}</Entry>}
    </dl>
  );
}
