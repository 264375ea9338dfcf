import { ExternalLink } from 'lucide-react';
import { lazy, type ReactElement, Suspense, useEffect, useRef } from 'react';
import { create } from 'zustand';
import type { Scenario } from '../../engine/scenario.ts';
import { Inspector } from '../inspector/Inspector.tsx';
import { appAddress, type Content, readFragment } from '../navigation/address.ts';
import { sameInput } from '../navigation/visit.ts';
import { sharingTasks } from '../sharing/sharing-tasks.ts';
import { useWorkbench } from '../state/workbench.ts';
import { EXAMPLE } from '../workbench/example.ts';
import { SourcePane } from '../workbench/SourcePane.tsx';
import { tasksOf, useEngine } from '../worker/client.ts';
import type { Screen } from '../worker/protocol.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { connectToHost } from './host.ts';

const EmbeddedLesson = lazy(() => import('./EmbeddedLesson.tsx'));

const embedTasks = tasksOf<typeof import('./tasks.ts')>('embed');

const useContent = create<{ readonly content?: Content }>(() => ({}));

async function follow(): Promise<void> {
  const fragment = location.hash;
  const content: Content = fragment ? await readFragment(fragment) : { ok: true, scenario: EXAMPLE };
  if (fragment !== location.hash) return;
  if (content.ok) useWorkbench.getState().load(content.scenario);
  useContent.setState({ content });
}

/** The source pane is short, so it opens at the line that wins the open row, unless the link names another file. */
function showWinner({ table }: Screen): void {
  const { scenario, showOrigin } = useWorkbench.getState();
  const line = table?.open && table.lines.items[table.open.index - table.lines.start];
  const winner = line?.type === 'set' ? line.row.winner : undefined;
  if (winner && winner.file === (scenario.view?.file ?? winner.file)) showOrigin(winner);
}

export function startEmbed(): void {
  connectToHost();
  useEngine.subscribe(({ screen, resolved }, before) => {
    const { content } = useContent.getState();
    const isFirst = content?.ok && resolved === content.scenario && resolved !== before.resolved;
    if (screen && isFirst) showWinner(screen);
  });
  addEventListener('hashchange', follow);
  void follow();
}

/** An embed has no Environment panel, so the releases that its answer depends on are named beneath it. */
function factsOf({ settings = {}, redacted }: Scenario): string {
  const { namespace, kustomizeRoot, destination, repository, webhooks = [], ...others } = settings;
  const named = Object.entries(others).flatMap(([name, value]) =>
    typeof value === 'string' ? `${name} ${value}` : [],
  );
  return [...(redacted ? ['secrets redacted'] : []), ...named, ...webhooks].join(' · ');
}

/** The original link with the reader's container, row and file. */
function useViewFragment(original: Scenario, edited: boolean): string | undefined {
  const view = useWorkbench((state) => state.scenario.view);
  const isMoved = view?.container !== original.view?.container || view?.row !== original.view?.row;
  const { value } = useAnswer(() => (isMoved && !edited ? embedTasks.link() : undefined), [view, edited]);
  return value;
}

/** The reader's edits go along, redacted like any link. Without edits, the text stays as its author published it. */
function Footer({ original }: { original: Scenario }): ReactElement {
  const edited = useWorkbench((state) => !sameInput(state.scenario, original));
  const view = useWorkbench((state) => state.scenario.view);
  const choices = { includeSecrets: false, onlyContainer: false };
  const { value } = useAnswer(() => (edited ? sharingTasks.preview(choices) : undefined), [edited, view]);
  const moved = useViewFragment(original, edited);
  const facts = useWorkbench((state) => factsOf(state.scenario));
  return (
    <footer className="sticky bottom-0 z-30 flex h-9 items-center gap-2 border-t bg-sunken px-3 text-xs">
      <img src="./favicon.svg" alt="" className="size-4" />
      <h1 className="font-semibold">whyenv</h1>
      <span title={facts} className="truncate text-muted">
        {facts}
      </span>
      <a
        href={appAddress() + ((edited ? value?.fragment : moved) ?? location.hash)}
        target="_blank"
        rel="noreferrer"
        className="link ml-auto flex shrink-0 items-center gap-1 py-1"
      >
        Open in whyenv <ExternalLink aria-hidden size={12} />
      </a>
    </footer>
  );
}

/** Side by side or, in a narrow frame, the table first: that is what a frame of fixed height has to show. */
function Panes(): ReactElement {
  const source = useRef<HTMLDivElement>(null);
  useEffect(
    () =>
      useWorkbench.subscribe(({ shownOrigin }, before) => {
        // Only for the reader's own click, since this also scrolls the page around the frame.
        if (shownOrigin !== before.shownOrigin && !shownOrigin?.quiet && document.activeElement !== document.body)
          source.current?.scrollIntoView({ block: 'nearest' });
      }),
    [],
  );
  return (
    <div className="grid grid-cols-1 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <Inspector compact />
      <div
        ref={source}
        className="relative h-64 scroll-mb-9 border-t lg:-order-1 lg:h-auto lg:min-h-72 lg:border-t-0 lg:border-r"
      >
        <div className="absolute inset-0 flex flex-col">
          <SourcePane onDemand />
        </div>
      </div>
    </div>
  );
}

/** The compact view for an iframe. It takes its natural height. */
export function Embed(): ReactElement | null {
  const content = useContent((state) => state.content);
  const loads = useWorkbench((state) => state.loads);
  if (!content) return null;
  if (!content.ok)
    return (
      <p role="alert" className="border bg-danger-soft p-3">
        {content.message}
      </p>
    );
  const panes = <Panes />;
  return (
    <div key={loads} className="border">
      <main>
        <Suspense>{content.lesson ? <EmbeddedLesson lesson={content.lesson}>{panes}</EmbeddedLesson> : panes}</Suspense>
      </main>
      <Footer original={content.scenario} />
    </div>
  );
}
