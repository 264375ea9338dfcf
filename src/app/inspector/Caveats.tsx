import { CircleHelp } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Caveat } from '../../engine/model/caveat.ts';
import { counted } from '../../engine/model/prose.ts';
import { Prose } from '../lessons/Prose.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';

export function CaveatItem({ caveat, children }: { caveat: Caveat; children?: ReactElement | false }): ReactElement {
  return (
    <div className="flex gap-2 border-b bg-unknown-soft/50 px-3 py-1.5">
      <CircleHelp role="img" aria-label="Caveat" size={14} className="mt-0.75 shrink-0 text-unknown" />
      <p className="min-w-0 flex-1 wrap-anywhere">
        <Prose text={caveat.message} /> <PlaceLink at={caveat} quiet /> {children}
      </p>
    </div>
  );
}

interface Props {
  /** The ones to draw. */
  readonly shown: readonly Caveat[];
  /** How many others bear on what is on screen. */
  readonly more: number;
  readonly onShowAll: () => void;
}

/** What the build lacks, beside an answer that it could change. */
export function Caveats({ shown, more, onShowAll }: Props): ReactElement {
  return (
    <section aria-label="Caveats">
      {shown.map((caveat, index) => (
        <CaveatItem key={index} caveat={caveat}>
          {more > 0 && index === shown.length - 1 && (
            <button type="button" className="link ml-1 text-xs whitespace-nowrap" onClick={onShowAll}>
              and {counted(more, 'more caveat')}
            </button>
          )}
        </CaveatItem>
      ))}
    </section>
  );
}
