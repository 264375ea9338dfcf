import { counted, listed } from '../../../engine/model/prose.ts';
import type { Change, Revision } from '../../../engine/query/diff/index.ts';
import type { Drift } from '../../../engine/query/drift.ts';
import { caveatLines } from '../caveats.ts';
import { type Places, placeIn, valuePieces } from '../pieces.ts';
import { type Line, styled } from '../terminal.ts';

/** The ids of the containers that surely differ. */
export const driftedIn = (drift: Drift): Set<string> =>
  new Set(
    [...[...drift.changes, ...drift.arguments].filter(({ dependsOn }) => !dependsOn), ...drift.containers].map(
      ({ container }) => container,
    ),
  );

function changeLines(places: Places, change: Change): Line[] {
  const sideLine = (side: Revision, label: string): Line => {
    const [value, at] = [change[side], change.causes.find((cause) => cause.side === side)];
    const shown = value === undefined ? [styled('dim', 'not set')] : valuePieces(value);
    return [`    ${label}`, ...shown, at ? styled('dim', ` (${placeIn(places, at)})`) : ''];
  };
  const doubt = change.dependsOn ? ` may differ or not: that depends on ${listed(change.dependsOn)}` : '';
  return [
    ['  ', styled(doubt ? 'magenta' : 'yellow', change.name), doubt],
    sideLine('after', 'files:   '),
    sideLine('before', 'cluster: '),
  ];
}

function summaryOf(drift: Drift, open: number): string {
  const { size } = driftedIn(drift);
  const compared = `Compared ${counted(drift.compared, 'container')}`;
  if (size > 0) return `${compared}. ${counted(size, 'container')} ${size === 1 ? 'has' : 'have'} drifted.`;
  return `${compared}: no drift${open + drift.caveats.length > 0 ? ' in what is known' : ''}.`;
}

/** Drift for a terminal, container by container. Without `isAll`, what only may differ is counted. */
export function driftLines(places: Places, drift: Drift, isAll: boolean): Line[] {
  const all = [...drift.changes, ...drift.arguments];
  const open = all.filter(({ dependsOn }) => dependsOn);
  const shown = isAll ? all : all.filter(({ dependsOn }) => !dependsOn);
  const ids = new Set([...drift.containers, ...shown].map(({ container }) => container));
  const blocks = Array.from(ids, (id): Line[] => {
    const whole = drift.containers.find(({ container }) => container === id);
    const at = whole && placeIn(places, whole.causes[0]);
    return [
      [styled('bold', id), whole ? styled('red', ` ${whole.message}`) : '', at ? styled('dim', ` (${at})`) : ''],
      ...shown.filter(({ container }) => container === id).flatMap((change) => changeLines(places, change)),
      '',
    ];
  });
  const most = isAll ? Number.POSITIVE_INFINITY : undefined;
  const names = listed([...new Set(open.map(({ name }) => name))]);
  const remedy = open.some(({ dependsOn }) => dependsOn?.some((label) => label.endsWith('not read')))
    ? ' --read-secrets compares the values of Secrets, and shows none.'
    : '';
  return [
    ...blocks.flat(),
    ...caveatLines(places, drift.caveats, '', most),
    ...(open.length > 0 && !isAll ? [`Not compared, since one side is unknown: ${names}.${remedy}`] : []),
    ...(drift.others.length > 0 ? [`The cluster also has ${listed(drift.others, most)}, which the files do not.`] : []),
    summaryOf(drift, open.length),
  ];
}
