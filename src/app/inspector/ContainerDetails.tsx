import type { ReactElement, ReactNode } from 'react';
import { counted } from '../../engine/model/prose.ts';
import type { Note, Word } from '../../engine/report.ts';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { ValueText } from '../ui/ValueText.tsx';
import type { Table } from '../worker/protocol.ts';
import { Steps } from './Steps.tsx';

const MOST_ITEMS = 200;

function Section({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="min-w-0 flex-1 basis-56 wrap-anywhere">
      <h2 className="mb-1 text-xs font-semibold">{title}</h2>
      {children}
    </section>
  );
}

function Items<Item>({
  items,
  children,
}: {
  items: readonly Item[];
  children: (item: Item) => ReactNode;
}): ReactElement {
  return (
    <ol className="list-decimal space-y-0.5 pl-7 marker:text-xs marker:text-muted">
      {items.slice(0, MOST_ITEMS).map((item, index) => (
        <li key={index} className="pl-1.5">
          {children(item)}
        </li>
      ))}
      {items.length > MOST_ITEMS && (
        <li className="text-muted">… and {counted(items.length - MOST_ITEMS, 'more item')}</li>
      )}
    </ol>
  );
}

function WordText({ word }: { word: Word }): ReactElement {
  return (
    <>
      <ValueText value={word.value} secret={word.secret} masked={word.masked} className="mr-1" />{' '}
      <PlaceLink at={word} brief />
      {word.steps.length > 0 && (
        <details className="mb-1">
          <summary className="w-fit text-xs text-muted hover:text-ink">
            {counted(word.steps.length, 'expansion step')}
          </summary>
          <Steps {...word} />
        </details>
      )}
    </>
  );
}

function NoteSection({ note: { title, text, items } }: { note: Note }): ReactElement {
  return (
    <Section title={title}>
      {text && <p className="mb-1 text-muted">{text}</p>}
      {items && (
        <Items items={items}>
          {(item) => (
            <>
              {item.lost && <span className="sr-only">Without effect: </span>}
              <span className={`${item.variable ? 'font-mono' : ''} ${item.lost ? 'struck' : ''}`}>{item.label}</span>{' '}
              <span className="text-muted">{item.detail}</span> <PlaceLink at={item} brief />
            </>
          )}
        </Items>
      )}
    </Section>
  );
}

/** What stands beneath the table: sources with unknown keys, `command` and `args`, and the stages' notes. */
export function ContainerDetails({ container }: { container: Table['container'] }): ReactElement {
  const { openSources, words, notes } = container;
  return (
    <div className="flex flex-wrap gap-x-6 gap-y-4 p-3 empty:hidden">
      {openSources.length > 0 && (
        <Section title="More variables may come from">
          <Items items={openSources}>
            {(open) => (
              <>
                <span className="font-medium text-unknown">{open.source}</span>
                {open.prefix && `, with the prefix ${open.prefix}`}. <span className="text-muted">{open.reason}</span>{' '}
                <PlaceLink at={open} />
              </>
            )}
          </Items>
        </Section>
      )}
      {(['command', 'args'] as const).map((field) => {
        const own = words.filter((word) => word.field === field);
        return (
          own.length > 0 && (
            <Section key={field} title={field}>
              <Items items={own}>{(word) => <WordText word={word} />}</Items>
            </Section>
          )
        );
      })}
      {notes.map((note) => (
        <NoteSection key={`${note.title} ${note.text}`} note={note} />
      ))}
    </div>
  );
}
