import type { ReactElement } from 'react';
import { type Origin, placeText } from '../../engine/model/origin.ts';
import { useWorkbench } from '../state/workbench.ts';

interface Props {
  readonly at: Partial<Origin> | undefined;
  /** Words in front of the place: `via`. */
  readonly lead?: string;
  /** Leaves the file to the tooltip, for a list whose items mostly share one. */
  readonly brief?: boolean;
}

/** `file:line`, which selects that text in the editor. Draws nothing where no file is behind the thing. */
export function PlaceLink({ at, lead, brief }: Props): ReactElement | null {
  if (at?.file === undefined) return null;
  return (
    <span className="text-xs text-muted">
      {lead && `${lead} `}
      <button
        type="button"
        title={brief ? placeText(at) : undefined}
        className="link text-left font-mono wrap-anywhere"
        onClick={() => useWorkbench.getState().showOrigin(at)}
      >
        {brief ? `line ${at.line}` : placeText(at)}
      </button>
      {at.helmSource && !brief && <span className="wrap-anywhere"> from {at.helmSource}</span>}
    </span>
  );
}
