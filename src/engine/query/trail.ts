import type { AskedKey, TemplateTest } from '../model/derivation.ts';
import type { HelmRelease } from '../model/helm-summary.ts';
import { type Origin, placeOf } from '../model/origin.ts';
import { listed } from '../model/prose.ts';
import type { Candidate, Container, Report } from '../report.ts';
import { keyHolding, pathsAskedAt, releaseOf } from './helm-keys.ts';
import { hardCodedHints } from './hints/chart.ts';

/** One step from a values line to a variable. Its origin is the text to look at. It quotes no value. */
export interface TrailStep extends Partial<Origin> {
  /**
   * - `value`: the values line that is the whole value.
   * - `input`: one that flows into it, or a key that would if it were set.
   * - `template`: the text that prints it. `hard-coded` where that is the whole value.
   * - `condition`: a test in the template, followed by a `switch` for each values line that it is the first to read.
   */
  readonly kind: 'value' | 'input' | 'template' | 'hard-coded' | 'condition' | 'switch';
  readonly text: string;
  /** The key of the values, as `--set` spells it. */
  readonly path?: string;
}

const idOf = ({ file, line, column }: Partial<Origin>): string => `${file}:${line}:${column}`;

function keyStep(release: HelmRelease | undefined, kind: TrailStep['kind'], place: Origin, does: string): TrailStep {
  const key = release && keyHolding(release, place);
  if (!key) return { ...place, kind, text: `This line ${does}.` };
  const layer = release.layers.find(({ id }) => id === key.layer);
  const isDefault = layer?.kind === 'chart' || layer?.kind === 'subchart';
  const from = isDefault ? `, a default of chart ${layer.detail},` : layer ? ` in ${layer.title}` : '';
  return { ...place, kind, text: `${key.path}${from} ${does}.`, path: key.path };
}

function pathOfAsked(release: HelmRelease | undefined, asked: AskedKey): string {
  const [path, other] = release ? pathsAskedAt(release, asked) : [];
  return path !== undefined && other === undefined ? path : asked.key;
}

function testText({ keyword, holds }: TemplateTest, subjects: readonly string[]): string {
  const on = subjects.length > 0 ? listed(subjects) : 'a value';
  if (keyword === 'condition') return `The subchart is switched on by ${on}.`;
  if (keyword === 'range' && holds) return `The template loops over ${on}.`;
  if (['default', 'coalesce', 'merge'].includes(keyword) && !holds)
    return `${keyword} finds nothing in ${on}, and takes its fallback.`;
  return `The template’s ${keyword} on ${on} ${holds ? 'holds' : 'does not hold'}.`;
}

/** A candidate's way from the user's line through the template and its conditions. Empty where no template made it. */
export function trailOf(report: Report, container: Container, candidate: Candidate): TrailStep[] {
  const { template, inputs = [], missing = [], tests = [] } = candidate;
  if (!template && inputs.length === 0) return [];
  const release = releaseOf(report, container);
  const own = placeOf(candidate);
  const isWhole = own && template && own.file !== template.file;
  const [hardCoded] = hardCodedHints(report, container, candidate);
  const steps: TrailStep[] = [
    ...(isWhole ? [keyStep(release, 'value', own, 'is the value')] : []),
    ...inputs.map((input) => keyStep(release, 'input', input, 'flows into it')),
    ...missing.map((asked): TrailStep => {
      const path = pathOfAsked(release, asked);
      return { ...placeOf(asked), kind: 'input', text: `${path} would flow into it, and is not set.`, path };
    }),
  ];
  const prints = isWhole || inputs.length === 0 ? 'The template prints it.' : 'The template puts it together.';
  if (template)
    steps.push({ ...template, kind: hardCoded ? 'hard-coded' : 'template', text: hardCoded?.text ?? prints });
  const told = new Set(steps.map(idOf));
  const isNew = (place: Origin): boolean => told.size < told.add(idOf(place)).size;
  for (const test of tests) {
    const switches = test.values.map((place) => keyStep(release, 'switch', place, 'decides that'));
    const unset = (test.missing ?? []).map((asked) => `${pathOfAsked(release, asked)} (not set)`);
    const subjects = [...new Set([...switches.flatMap(({ path }) => path ?? []), ...unset])];
    steps.push({ ...placeOf(test), kind: 'condition', text: testText(test, subjects) });
    steps.push(...switches.filter((_, index) => isNew(test.values[index] as Origin)));
  }
  return steps;
}
