import type { AskedKey, TemplateTest } from '../model/derivation.ts';
import type { HelmRelease } from '../model/helm-summary.ts';
import { type Origin, placeOf, placeText } from '../model/origin.ts';
import { listed } from '../model/prose.ts';
import type { Candidate, Container, Report } from '../report.ts';
import { keyHolding, pathsAskedAt, releaseOf, switchedOffKeys } from './helm-keys.ts';
import { hardCodedHints } from './hints/chart.ts';
import { MOST_OF_A_KIND } from './hints/hint.ts';

/** One step from a values line to a variable. Its origin is the text to look at. It quotes no value. */
export interface TrailStep extends Partial<Origin> {
  /**
   * - `value`: the values line that is the whole value.
   * - `input`: one that flows into it, or a key that would if it were set.
   * - `template`: the text that prints it. `hard-coded` where that is the whole value.
   * - `condition`: a test in the template, followed by a `switch` for each values line that it is the first to read,
   *   and for each key of the user's that it keeps from being read.
   */
  readonly kind: 'value' | 'input' | 'template' | 'hard-coded' | 'condition' | 'switch';
  readonly text: string;
  /** The key of the values, as `--set` spells it. */
  readonly path?: string;
}

const LONGEST_QUOTE = 120;
/** The place of a block of text is its first line alone, and its actions stand below that. */
const LINES_OF_A_BLOCK = 5;
const FALLBACKS = ['default', 'coalesce', 'merge', 'dig'];

const idOf = ({ file, line, column }: Partial<Origin>): string => `${file}:${line}:${column}`;

function keyStep(release: HelmRelease | undefined, kind: TrailStep['kind'], place: Origin, does: string): TrailStep {
  const key = release && keyHolding(release, place);
  if (!key) return { ...place, kind, text: `This line ${does}.` };
  const layer = release.layers.find(({ id }) => id === key.layer);
  const isDefault = layer?.kind === 'chart' || layer?.kind === 'subchart';
  const from = isDefault ? `, a default of chart ${layer.detail},` : layer ? ` in ${layer.title}` : '';
  const advice = isDefault && kind === 'value' ? ' To change it, set that key in your own values.' : '';
  return { ...place, kind, text: `${key.path}${from} ${does}.${advice}`, path: key.path };
}

function pathOfAsked(release: HelmRelease | undefined, asked: AskedKey): string {
  const [path, other] = release ? pathsAskedAt(release, asked) : [];
  return path !== undefined && other === undefined ? path : asked.key;
}

function unsetStep(release: HelmRelease | undefined, asked: AskedKey): TrailStep {
  const path = pathOfAsked(release, asked);
  return { ...placeOf(asked), kind: 'input', text: `${path} would flow into it, and is not set.`, path };
}

function testText({ keyword, holds, text }: TemplateTest, subjects: readonly string[]): string {
  const on = subjects.length > 0 ? listed(subjects) : 'a value';
  if (keyword === 'condition') return `The subchart is switched on by ${on}.`;
  if (keyword === 'range' && holds) return `The template loops over ${on}.`;
  if (FALLBACKS.includes(keyword) && !holds) return `${keyword} finds nothing in ${on}, and takes its fallback.`;
  if (keyword === 'or' || keyword === 'and') return `The template’s ${keyword} chooses by ${on}.`;
  if (text && text.length <= LONGEST_QUOTE) {
    const others = subjects.filter((each) => !text.includes(`.Values.${each}`));
    return `\`${text}\` ${holds ? 'holds' : 'does not hold'}${others.length > 0 ? `, by ${listed(others)}` : ''}.`;
  }
  return `The template’s ${keyword} reads ${on}, and its test ${holds ? 'holds' : 'does not hold'}.`;
}

/** An `or` or `and` is told as a part of the test on its line. */
function joined(tests: readonly TemplateTest[]): TemplateTest[] {
  const isPart = ({ keyword }: TemplateTest): boolean => keyword === 'or' || keyword === 'and';
  const hostOf = (part: TemplateTest): TemplateTest | undefined =>
    isPart(part)
      ? tests.find((each) => !isPart(each) && each.file === part.file && each.line === part.line)
      : undefined;
  return tests.flatMap((test) => {
    const all = [...tests.filter((each) => hostOf(each) === test), test];
    const [values, missing] = [all.flatMap((each) => each.values), all.flatMap((each) => each.missing ?? [])];
    return hostOf(test) ? [] : [{ ...test, values, missing }];
  });
}

/** The user's keys that are not read because a test went as it did. */
function keptUnread(release: HelmRelease | undefined, test: TemplateTest): TrailStep[] {
  const causes = new Set([test, ...test.values].map(placeText));
  return (release ? switchedOffKeys(release) : [])
    .filter(({ cause }) => cause && causes.has(placeText(cause)))
    .slice(0, MOST_OF_A_KIND)
    .map((key) => keyStep(release, 'switch', placeOf(key) as Origin, 'is not read, for the same reason'));
}

/** A fallback in the very text that prints a value: the keys that it passed over would give the value. */
function passedOver(release: HelmRelease | undefined, { template, tests = [] }: Candidate): TrailStep[] {
  const isInText = ({ file, line }: TemplateTest): boolean =>
    file === template?.file && template.line <= line && line <= template.endLine + LINES_OF_A_BLOCK;
  return joined(tests)
    .filter((test) => (test.keyword === 'default' || test.keyword === 'coalesce') && !test.holds && isInText(test))
    .flatMap(({ values, missing = [] }) => [
      ...values.map((place) => keyStep(release, 'input', place, 'would flow into it, and is empty')),
      ...missing.map((asked) => unsetStep(release, asked)),
    ]);
}

/** A candidate's way from the user's line through the template and its conditions. Empty where no template made it. */
export function trailOf(report: Report, container: Container, candidate: Candidate): TrailStep[] {
  const { template, inputs = [], missing = [], tests = [] } = candidate;
  if (!template && inputs.length === 0) return [];
  const release = releaseOf(report, container);
  const own = placeOf(candidate);
  const isExpanded = release && template && keyHolding(release, template) !== undefined;
  const isWhole = own && template && (own.file !== template.file || isExpanded);
  const [hardCoded] = hardCodedHints(report, container, candidate);
  const value = isWhole ? keyStep(release, 'value', own, 'is the value') : undefined;
  const steps: TrailStep[] = [
    ...(value ? [value] : []),
    ...inputs
      .map((input) => keyStep(release, 'input', input, 'flows into it'))
      // A line of a block of text has that block as its input.
      .filter(({ file, path }) => path === undefined || path !== value?.path || file !== value.file),
    ...missing.map((asked) => unsetStep(release, asked)),
    ...(isWhole || inputs.length > 0 ? [] : passedOver(release, candidate)),
  ];
  const does = isExpanded ? 'renders it with tpl' : isWhole || inputs.length === 0 ? 'prints it' : 'puts it together';
  if (template)
    steps.push({
      ...template,
      kind: hardCoded ? 'hard-coded' : 'template',
      text: hardCoded?.text ?? `The template ${does}.`,
    });
  const told = new Set(steps.map(idOf));
  const isNew = (place: Origin): boolean => told.size < told.add(idOf(place)).size;
  const ownPaths = steps.flatMap(({ path }) => path ?? []);
  const holdsIt = (path: string): boolean =>
    ownPaths.some((each) => each === path || (/^[.[]/.test(each.slice(path.length)) && each.startsWith(path)));
  for (const test of joined(tests)) {
    const switches = test.values.map((place) => keyStep(release, 'switch', place, 'decides that'));
    const unset = (test.missing ?? []).map((asked) => `${pathOfAsked(release, asked)} (not set)`);
    const subjects = [...new Set([...switches.flatMap(({ path }) => path ?? []), ...unset])];
    // Helpers test a value and the maps around it many times over, which tells the reader nothing.
    if (subjects.every(holdsIt) && test.file !== template?.file && !FALLBACKS.includes(test.keyword)) continue;
    steps.push({ ...placeOf(test), kind: 'condition', text: testText(test, subjects) });
    steps.push(...switches.filter((_, index) => isNew(test.values[index] as Origin)));
    steps.push(...keptUnread(release, test).filter((step) => isNew(step as Origin)));
  }
  return steps;
}
