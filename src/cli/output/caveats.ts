import type { Caveat } from '../../engine/model/caveat.ts';
import type { Origin } from '../../engine/model/origin.ts';
import { counted } from '../../engine/model/prose.ts';
import { type Places, placeIn, withPlaces } from './pieces.ts';
import { type Line, styled } from './terminal.ts';

const MOST_LISTED = 10;

/** The caveats that none of the printed findings or hints stands for. */
export function untold(caveats: readonly Caveat[], told: readonly Partial<Origin>[]): Caveat[] {
  const places = new Set(told.flatMap(({ file, line }) => (file === undefined ? [] : `${file}:${line}`)));
  return caveats.filter(({ file, line }) => !places.has(`${file}:${line}`));
}

/** One line for each caveat, in the form of a finding's. Past `most` they are counted. */
export function caveatLines(input: Places, caveats: readonly Caveat[], indent = '', most = MOST_LISTED): Line[] {
  const shown = caveats.length > most + 1 ? caveats.slice(0, most) : caveats;
  const rest = caveats.length - shown.length;
  return [
    ...shown.map((caveat) => [
      indent,
      styled('bold', `${placeIn(input, caveat) || 'whyenv'}: `),
      styled('magenta', 'caveat'),
      `: ${withPlaces(input, caveat.message)}`,
    ]),
    ...(rest > 0 ? [`${indent}${counted(rest, 'more caveat')}, which whyenv check --json lists.`] : []),
  ];
}
