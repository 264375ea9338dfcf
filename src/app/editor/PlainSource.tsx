import { type ReactElement, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { textOf } from '../state/files.ts';
import { useWorkbench } from '../state/workbench.ts';

/** Lines that are drawn on each side of the one that was asked for. */
const REACH = 150;
const LONGEST_LINE = 500;
const KEY = /^(\s*(?:- )*)([\w./"-]+)(:(?: |$)|=)(.*)$/;

function coloured(line: string): ReactNode {
  if (/^\s*(#|---)/.test(line)) return <span className="text-muted">{line}</span>;
  const [, indent, key, sign, rest] = KEY.exec(line) ?? [];
  if (key === undefined) return line;
  return (
    <>
      {indent}
      <span className="text-key">{key}</span>
      {sign}
      {rest}
    </>
  );
}

/** A file to read, with the editor's measures. It stands in until Monaco has loaded. */
export function PlainSource({ path }: { path: string }): ReactElement {
  const text = useWorkbench((state) => textOf(state.scenario.files, path) ?? '');
  const shown = useWorkbench((state) => (state.shownOrigin?.file === path ? state.shownOrigin : undefined));
  const centre = shown?.line ?? 1;
  const start = Math.max(0, centre - REACH);
  const lines = useMemo(() => text.split('\n', start + 2 * REACH + 1).slice(start), [text, start]);
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    // scrollIntoView would also scroll the page that embeds this one.
    const line = shown && scroller.current?.querySelector<HTMLElement>('[aria-current]');
    scroller.current?.scrollTo({ top: line ? line.offsetTop - scroller.current.clientHeight / 3 : 0 });
  }, [shown, path]);

  return (
    <section
      ref={scroller}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to be reachable by keyboard.
      tabIndex={0}
      aria-label={`Text of ${path}`}
      className="relative min-h-0 flex-1 overflow-auto py-2 font-mono text-[12.5px]/5"
    >
      {lines.slice(0, 2 * REACH).map((line, index) => {
        const number = start + index + 1;
        const current = shown !== undefined && shown.line <= number && number <= shown.endLine;
        return (
          <div
            key={number}
            aria-current={current ? 'location' : undefined}
            className={`w-max min-w-full pr-3 whitespace-pre ${current ? 'bg-accent-soft' : ''}`}
          >
            <span aria-hidden className="mr-4 inline-block min-w-10.5 text-right text-muted select-none">
              {number}
            </span>
            {coloured(line.slice(0, LONGEST_LINE).trimEnd())}
            {line.length > LONGEST_LINE && '…'}
          </div>
        );
      })}
      {lines.length > 2 * REACH && <p className="pl-16 font-sans text-muted">The rest of the file is in the editor.</p>}
    </section>
  );
}
