import type { Origin } from '../../engine/model/origin.ts';

export const isSameLine = (a: Partial<Origin> | undefined, b: Partial<Origin> | undefined): boolean =>
  a?.file === b?.file && a?.line === b?.line;
