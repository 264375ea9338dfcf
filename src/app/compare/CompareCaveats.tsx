import { type ReactElement, useState } from 'react';
import type { Caveat } from '../../engine/model/caveat.ts';
import { Caveats } from '../inspector/Caveats.tsx';

const MOST_FOLDED = 2;

/** The first caveats, and all of them on request. */
export function CompareCaveats({ caveats }: { caveats: readonly Caveat[] }): ReactElement | null {
  const [isOpen, setIsOpen] = useState(false);
  const shown = isOpen || caveats.length <= MOST_FOLDED + 1 ? caveats : caveats.slice(0, MOST_FOLDED);
  if (caveats.length === 0) return null;
  return (
    <div className="max-h-1/3 shrink-0 overflow-auto">
      <Caveats shown={shown} more={caveats.length - shown.length} onShowAll={() => setIsOpen(true)} />
    </div>
  );
}
