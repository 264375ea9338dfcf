import { listed } from '../../engine/model/prose.ts';
import type { WhyNot } from '../../engine/query/why-not.ts';
import type { Candidate, ExpansionStep, Row } from '../../engine/report.ts';
import type { Input } from '../input/index.ts';
import { aside, valuePieces, withPlaces } from './pieces.ts';
import { type Line, styled } from './terminal.ts';

function stepLine(input: Input, { text, outcome, value, reason, from }: ExpansionStep): Line {
  const result = outcome === 'literal' ? [' stays as it is'] : [' gives ', ...valuePieces(value)];
  return ['      ', styled('cyan', text), ...result, `. ${reason}`, aside(input, from)];
}

function candidateLines(input: Input, candidate: Candidate): Line[] {
  const { fate, source, value, reason, via, cause, written, steps = [], file, line } = candidate;
  const verdict = fate === 'wins' ? styled('green', '✔ wins') : styled('red', `✗ ${fate}`);
  const offer = fate === 'skipped' || fate === 'wins' ? [] : [', with ', ...valuePieces(value)];
  const entry = via?.file === file && via?.line === line ? undefined : via;
  return [
    ['  ', verdict, `: ${source}`, ...offer, aside(input, candidate), aside(input, entry, 'via ')],
    [`    ${withPlaces(input, reason)}`, aside(input, cause)],
    ...(written !== undefined && steps.length > 0 ? [['    Written as ', ...valuePieces(written)]] : []),
    ...steps.map((step) => stepLine(input, step)),
  ];
}

/** `advice` stands under the value, and `steps` under the winner. */
export function accountLines(
  input: Input,
  { name, value, winner, shadowed, mayBeOverriddenBy }: Row,
  { advice = [], steps = [] }: { advice?: readonly Line[]; steps?: readonly Line[] } = {},
): Line[] {
  const doubt =
    mayBeOverriddenBy &&
    `  This is not certain: it depends on ${listed(mayBeOverriddenBy)}, whose content is not known.`;
  return [
    ['  ', styled('bold', name), '=', ...valuePieces(value)],
    ...advice,
    ...candidateLines(input, winner),
    ...steps,
    ...shadowed.flatMap((candidate) => candidateLines(input, candidate)),
    ...(doubt ? [[styled('magenta', doubt)]] : []),
  ];
}

export const whyNotLines = (input: Input, { summary, hints }: WhyNot): Line[] => [
  [styled('yellow', `  ${withPlaces(input, summary)}`)],
  ...hints.map((hint) => [`  - ${withPlaces(input, hint.text)}`, aside(input, hint)]),
];
