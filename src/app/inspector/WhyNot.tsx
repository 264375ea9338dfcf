import { CircleHelp } from 'lucide-react';
import type { ReactElement } from 'react';
import { counted } from '../../engine/model/prose.ts';
import type { Hint } from '../../engine/query/why-not.ts';
import { Prose } from '../lessons/Prose.tsx';
import { showRow } from '../state/table-query.ts';
import { Button } from '../ui/Button.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { useEngine } from '../worker/client.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { inspectorTasks } from './inspector-tasks.ts';

const MOST_CAVEATS = 3;

function HintItem({ hint }: { hint: Hint }): ReactElement {
  const { text, variable, container } = hint;
  return (
    <li>
      <Prose text={text} /> <PlaceLink at={hint} />{' '}
      {variable !== undefined && (
        <Button
          small
          className="ml-1 max-w-full"
          onClick={() => showRow(container ?? useEngine.getState().screen?.overview.chosen, variable)}
        >
          <span className="truncate">{container === undefined ? `Show ${variable}` : 'Show it there'}</span>
        </Button>
      )}
    </li>
  );
}

/** Why the chosen container does not get a variable of this name. */
export default function WhyNot({ name }: { name: string }): ReactElement | null {
  const { value } = useAnswer(() => inspectorTasks.whyNotSet(name), [name]);
  if (!value || value.isSet) return null;
  const caveats = value.caveats.filter(({ message }) => !value.hints.some(({ text }) => text === message));
  return (
    <section aria-label="Why not?" aria-live="polite" className="flex gap-2 border-b bg-sunken p-3 wrap-anywhere">
      <CircleHelp aria-hidden size={14} className="mt-0.75 shrink-0 text-accent" />
      <div className="min-w-0 flex-1">
        <h2 className="font-semibold">
          Why not <span className="font-mono">{value.name}</span>?
        </h2>
        <p className="text-muted">{value.summary}</p>
        <ul className="mt-2 list-disc space-y-1.5 pl-4 marker:text-muted">
          {value.hints.map((hint) => (
            <HintItem key={`${hint.file}:${hint.line} ${hint.text}`} hint={hint} />
          ))}
        </ul>
        {caveats.length > 0 && (
          <ul aria-label="Caveats" className="mt-2 space-y-1 text-unknown">
            {caveats.slice(0, MOST_CAVEATS).map((caveat, index) => (
              <li key={index}>
                <Prose text={caveat.message} /> <PlaceLink at={caveat} quiet />
              </li>
            ))}
            {caveats.length > MOST_CAVEATS && <li>… and {counted(caveats.length - MOST_CAVEATS, 'more caveat')}.</li>}
          </ul>
        )}
      </div>
    </section>
  );
}
