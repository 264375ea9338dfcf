import type { ReactElement } from 'react';
import { type Origin, placeText } from '../../engine/model/origin.ts';
import { useWorkbench } from '../state/workbench.ts';
import { endOf } from './folder-names.ts';

/** Of a longer path only the end is drawn, and the tooltip has the rest. */
const LONG_PATH = 48;

interface Props {
  readonly at: Partial<Origin> | undefined;
  /** Words in front of the place: `via`. */
  readonly lead?: string;
  /** Leaves the file to the tooltip, for a list whose items mostly share one. */
  readonly brief?: boolean;
  /** For a place that matters less than its neighbour: it is grey, and short. */
  readonly quiet?: boolean;
}

/** `file:line`, which selects that text in the editor. Draws nothing where no file is behind the thing. */
export function PlaceLink({ at, lead, brief, quiet }: Props): ReactElement | null {
  if (at?.file === undefined) return null;
  const file = quiet ? endOf(at.file, 2) : at.file.length > LONG_PATH ? endOf(at.file, 3) : at.file;
  return (
    <span className="text-xs text-muted">
      {lead && `${lead} `}
      <button
        type="button"
        title={brief || file !== at.file ? placeText(at) : undefined}
        className={`link text-left font-mono wrap-anywhere ${quiet ? 'text-muted decoration-muted/40' : ''}`}
        onClick={() => useWorkbench.getState().showOrigin(at)}
      >
        {brief ? `line ${at.line}` : placeText({ ...at, file })}
      </button>
      {at.helmSource && !brief && <span className="wrap-anywhere"> from {at.helmSource}</span>}
    </span>
  );
}
