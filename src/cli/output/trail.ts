import { HELM_ARGS, type HelmLayer, type HelmRelease } from '../../engine/model/helm-summary.ts';
import type { Origin } from '../../engine/model/origin.ts';
import { counted, listed } from '../../engine/model/prose.ts';
import { keyHolding, releaseOf } from '../../engine/query/helm-keys.ts';
import { type TrailStep, trailOf } from '../../engine/query/trail.ts';
import type { Candidate, Container, Report } from '../../engine/report.ts';
import type { Input } from '../input/index.ts';
import { aside, placeIn, withPlaces } from './pieces.ts';
import { type Line, styled } from './terminal.ts';

/** Past this many, only the conditions that one of the user's own lines decides are listed. */
const MOST_CONDITIONS = 3;

const either = (names: readonly string[]): string => listed(names).replace(/ and (?!.* and )/, ' or ');

const isDefault = (layer: HelmLayer | undefined): boolean => layer?.kind === 'chart' || layer?.kind === 'subchart';

/** False for a line of the chart: a template, or one of its defaults. */
function isUsers(release: HelmRelease | undefined, place: Partial<Origin>): boolean {
  const key = release && keyHolding(release, place);
  if (key) return !isDefault(release.layers.find(({ id }) => id === key.layer));
  return place.file !== undefined && !(release && /(?:^|\/)templates\//.test(place.file));
}

/** Where a value that the user has not set yet would go. */
function homeOf(input: Input, { layers }: HelmRelease): string {
  const layer = layers.findLast(({ kind, isMissing }) => (kind === 'file' || kind === 'inline') && !isMissing);
  if (layer?.path !== undefined) return `in ${input.pathOf(layer.path)}`;
  return layer?.file === undefined ? 'in your values' : `in the values at ${placeIn(input, layer)}`;
}

/** Which of the user's lines gives the winner its value or, where none does yet, which key would. */
function adviceOf(
  input: Input,
  release: HelmRelease | undefined,
  winner: Candidate,
  trail: readonly TrailStep[],
): string | undefined {
  const feeding = trail.filter(({ kind }) => kind === 'value' || kind === 'input');
  const isTemplate = release !== undefined && winner.file === winner.template?.file;
  const own = [...feeding, ...(isTemplate ? [] : [winner])].filter((place) => isUsers(release, place));
  const places = [...new Set(own.map((place) => placeIn(input, place)))];
  const paths = [...new Set(feeding.flatMap((step) => (own.includes(step) ? [] : (step.path ?? []))))];
  const verb = own.every(({ file }) => file === HELM_ARGS) ? 'Change' : 'Edit';
  const ways = [
    ...(places.length > 0 ? [`${verb} ${either(places)}`] : []),
    ...(release && paths.length > 0
      ? [`${places.length > 0 ? 'set' : 'Set'} ${either(paths)} ${homeOf(input, release)}`]
      : []),
  ];
  if (ways.length > 0) return `${ways.join(', or ')}.`;
  return winner.file === undefined
    ? undefined
    : `No value of yours gives it. It is written at ${placeIn(input, winner)}.`;
}

/** A condition is followed by the lines that decide it. */
function shortened(trail: readonly TrailStep[], release: HelmRelease | undefined): TrailStep[] {
  const groups: TrailStep[][] = [];
  for (const step of trail) if (step.kind !== 'switch' || !groups.at(-1)?.push(step)) groups.push([step]);
  if (trail.filter(({ kind }) => kind === 'condition').length <= MOST_CONDITIONS) return [...trail];
  const paths = trail.flatMap(({ kind, path }) => (kind === 'value' || kind === 'input' ? (path ?? []) : []));
  // That a map around the value is there decides nothing of interest.
  const isAround = ({ path }: TrailStep): boolean =>
    paths.some((each) => each.startsWith(`${path}.`) || each.startsWith(`${path}[`));
  const isTelling = ([first, ...switches]: readonly TrailStep[]): boolean =>
    first?.kind !== 'condition' || switches.some((step) => isUsers(release, step) && !isAround(step));
  return groups.filter(isTelling).flat();
}

/** The line to edit, and the way from it through a chart's templates. */
export function trailLines(
  input: Input,
  report: Report,
  container: Container,
  winner: Candidate,
  isUnfolded: boolean,
): { advice: Line[]; steps: Line[] } {
  const release = releaseOf(report, container);
  const trail = trailOf(report, container, winner);
  const advice = winner.layer === 'service' ? undefined : adviceOf(input, release, winner, trail);
  const shown = isUnfolded ? trail : shortened(trail, release);
  const folded = trail.filter((step) => step.kind === 'condition' && !shown.includes(step)).length;
  return {
    advice: advice ? [[styled('cyan', `  ${advice}`)]] : [],
    steps: [
      ...shown.map((step) => [
        step.kind === 'switch' ? '        ' : '    - ',
        withPlaces(input, step.text),
        aside(input, step),
      ]),
      ...(folded > 0 ? [[styled('dim', `    and ${counted(folded, 'more condition')}, which --all lists`)]] : []),
    ],
  };
}
