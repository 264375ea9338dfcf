import type { Detection, Wording } from '../../engine/builders/builder.ts';

/** The part of each builder that is always loaded, in the page and in the worker. */
export const DETECTIONS = Object.values(
  import.meta.glob<Detection>('../../engine/builders/*/detect.ts', { eager: true, import: 'detection' }),
);

export const MARKERS = DETECTIONS.flatMap(({ markers = [] }) => markers);

export const wordingOf = (builder: string): Wording =>
  DETECTIONS.find(({ id }) => id === builder)?.wording ?? { command: builder, heading: builder };
