import type { ReactElement } from 'react';
import type { Layer } from '../../engine/report.ts';

/** `unsure` wins unless something that is not among the files overrides it. */
export type MarkedFate = 'wins' | 'unsure' | 'loses';

export const layerName = ({ title, detail }: Layer): string => (detail ? `${title} · ${detail}` : title);

interface Props {
  /** Weakest first. */
  readonly layers: readonly Layer[];
  readonly fateIn: (layerId: string) => MarkedFate | undefined;
}

/** A mark for each layer, in the same place in every row. The row says in words what they show. */
export function LayerMarks({ layers, fateIn }: Props): ReactElement {
  return (
    <span aria-hidden className="flex min-w-0">
      {layers.map((layer) => (
        <span key={layer.id} title={layerName(layer)} className="flex h-5 w-2 min-w-0 items-center justify-center">
          <span className="layer-mark" data-fate={fateIn(layer.id)} />
        </span>
      ))}
    </span>
  );
}
