import { placeOf } from '../../engine/model/origin.ts';
import { type TrailStep, trailOf } from '../../engine/query/trail.ts';
import type { Files } from '../../engine/scenario.ts';
import { textOf } from '../state/files.ts';
import type { TaskContext } from '../worker/protocol.ts';

const LONGEST_EXCERPT = 160;

export interface QuotedStep extends TrailStep {
  /** The template's text at the step. */
  readonly excerpt?: string;
}

function excerptOf(files: Files, step: TrailStep): string | undefined {
  const place = placeOf(step);
  const text = textOf(files, place?.file)?.replace(/^\uFEFF/, '');
  if (!place || text === undefined) return undefined;
  const line = text.split(/\r?\n/, place.line).at(-1) ?? '';
  const isOneLine = place.line === place.endLine;
  const excerpt = line.slice(place.column - 1, isOneLine ? place.endColumn - 1 : undefined);
  return isOneLine && excerpt.length <= LONGEST_EXCERPT ? excerpt : `${excerpt.slice(0, LONGEST_EXCERPT)}…`;
}

const startsIn = (inner: TrailStep, outer: TrailStep): boolean =>
  inner.file === outer.file &&
  inner.line === outer.line &&
  (outer.column ?? 0) < (inner.column ?? 0) &&
  (outer.endLine !== outer.line || (inner.column ?? 0) < (outer.endColumn ?? 0));

/** Leaves out each `and` and `or` inside an `if` that is a step itself, and moves its switches behind that step. */
function withoutInnerTests(steps: readonly TrailStep[]): TrailStep[] {
  const tests = steps.filter(({ kind }) => kind === 'condition');
  const outermost = (test: TrailStep): TrailStep =>
    tests.reduce((widest, each) => (startsIn(widest, each) ? each : widest), test);
  const switches = new Map<TrailStep, TrailStep[]>();
  let owner: TrailStep | undefined;
  for (const step of steps) {
    if (step.kind === 'condition') owner = outermost(step);
    if (owner) switches.set(owner, [...(switches.get(owner) ?? []), ...(step.kind === 'switch' ? [step] : [])]);
  }
  const lead = steps.filter(({ kind }) => kind !== 'condition' && kind !== 'switch');
  return [...lead, ...[...switches].flat(2)];
}

/** The way of a variable's winner through the templates. A secret's is not quoted, since a template may spell it out. */
export function trailSteps({ scenario, report, container }: TaskContext, name: string): QuotedStep[] {
  const winner = container?.ownEnv.find((row) => row.name === name)?.winner;
  if (!container || !winner) return [];
  const isQuoted = ({ kind }: TrailStep): boolean => !winner.secret && (kind === 'template' || kind === 'condition');
  return withoutInnerTests(trailOf(report, container, winner)).map((step) =>
    isQuoted(step) ? { ...step, excerpt: excerptOf(scenario.files, step) } : step,
  );
}
