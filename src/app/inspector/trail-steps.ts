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

/** The way of a variable's winner through the templates. A secret's is not quoted, since a template may spell it out. */
export function trailSteps({ scenario, report, container }: TaskContext, name: string): QuotedStep[] {
  const winner = container?.ownEnv.find((row) => row.name === name)?.winner;
  if (!container || !winner) return [];
  // A short condition is quoted in its sentence.
  const isQuoted = ({ kind, text }: TrailStep): boolean =>
    !winner.secret && (kind === 'template' || (kind === 'condition' && !text.includes('`')));
  return trailOf(report, container, winner).map((step) =>
    isQuoted(step) ? { ...step, excerpt: excerptOf(scenario.files, step) } : step,
  );
}
