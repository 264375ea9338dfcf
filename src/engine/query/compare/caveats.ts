import { type Caveat, mergeCaveats } from '../../model/caveat.ts';
import { placeOf } from '../../model/origin.ts';
import type { Report } from '../../report.ts';
import { caveatsAbout, caveatsAmong } from '../caveats.ts';
import type { ContainerComparison, Hand, SideCaveat } from './types.ts';
import { labelsOf } from './unknowns.ts';

/** A Secret that a controller fills lacks nothing, and yet two of them cannot be told apart. */
function unknownValues(pair: ContainerComparison, hand: Hand): Caveat[] {
  const container = pair[hand];
  return pair.variables.flatMap(({ dependsOn = [], [hand]: row }): Caveat[] => {
    const isOpen = row?.winner.holder?.key && labelsOf(row.value).some((label) => dependsOn.includes(label));
    if (!isOpen || !container || caveatsAbout(container, row.name).some(({ variables }) => variables)) return [];
    const message = `The files do not hold the values of ${row.winner.source}.`;
    return [{ ...placeOf(row.winner), message, containers: [container.id], variables: [row.name] }];
  });
}

function caveatsOfSide(report: Report, pairs: readonly ContainerComparison[], hand: Hand): Caveat[] {
  const error = report.failed ? report.findings.find(({ severity }) => severity === 'error') : undefined;
  return [
    ...(error
      ? [{ ...placeOf(error), message: `The build fails, so its containers are not known. ${error.summary}` }]
      : []),
    ...caveatsAmong(
      report,
      pairs.flatMap((pair) => pair[hand] ?? []),
    ),
    ...pairs.flatMap((pair) => unknownValues(pair, hand)),
  ];
}

const keyOf = ({ containers, file, line, message }: Caveat): string =>
  containers?.length ? message : `${file}:${line}\n${message}`;

/** What each side lacks that bears on the compared containers, said once where both lack it. */
export function caveatsOfSides(left: Report, right: Report, pairs: readonly ContainerComparison[]): SideCaveat[] {
  const [before, after] = [caveatsOfSide(left, pairs, 'left'), caveatsOfSide(right, pairs, 'right')];
  const [onLeft, onRight] = [new Set(before.map(keyOf)), new Set(after.map(keyOf))];
  return mergeCaveats([...before, ...after], keyOf).map((caveat) => ({
    ...caveat,
    side: onLeft.has(keyOf(caveat)) ? (onRight.has(keyOf(caveat)) ? 'both' : 'left') : 'right',
  }));
}
