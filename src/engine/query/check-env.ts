import { LIMITS } from '../limits.ts';
import type { Caveat } from '../model/caveat.ts';
import { byText } from '../model/prose.ts';
import { looksSecret } from '../model/secrecy.ts';
import { partsOf, type Value } from '../model/value.ts';
import { isWithheld } from '../model/withheld.ts';
import type { Container, Report, Row } from '../report.ts';
import type { Scenario } from '../scenario.ts';
import { labelOf } from './label.ts';
import { alternativesOf } from './reality/alternatives.ts';
import { type Cause, type Evidence, whyDiffers, whyMissing, whyUnexplained } from './reality/causes.ts';
import { matchValue } from './reality/match.ts';
import { parsePrintenv } from './reality/printenv.ts';

export type { Cause, CauseKind } from './reality/causes.ts';

/** `missing`: only the files have it. `unexplained`: only the pod has it. */
export type Verdict = 'differs' | 'missing' | 'unexplained' | 'matches';

export interface CheckedVariable {
  readonly name: string;
  readonly verdict: Verdict;
  /** What the files give. */
  readonly expected?: Row;
  /** What the pod has. */
  readonly observed?: string;
  /** True where `observed` is secret, or where nothing shows that it is not. */
  readonly secret: boolean;
  /** No cause for concern: a match, a shell's variable, another Service's link, or a gap in partial output. */
  readonly routine: boolean;
  /** The likeliest first. */
  readonly causes: readonly Cause[];
}

export interface EnvCheck {
  /** In the order of `Verdict`, with routine ones last, and then by name. */
  readonly variables: readonly CheckedVariable[];
  /** Of all `variables`, routine ones too. */
  readonly counts: Readonly<Record<Verdict, number>>;
  /** Of those that are not routine. */
  readonly notableCounts: Readonly<Record<Verdict, number>>;
  /** What the pod has for each unknown part, by its label. These may be secret. */
  readonly filled: ReadonlyMap<string, string>;
  /** Another container whose variables fit the output far better. */
  readonly likelier?: { readonly id: string; readonly label: string };
  /** True where the output lacks what every pod has, so that it was probably cut or filtered. */
  readonly isPartial: boolean;
  /** Lines that are no part of a variable, such as prompts. */
  readonly skippedLines: number;
  /** What the files lack, so that a pod may differ from them without fault. */
  readonly caveats: readonly Caveat[];
  /** Why the output cannot be checked at all. */
  readonly problem?: string;
}

const VERDICTS: readonly Verdict[] = ['differs', 'missing', 'unexplained', 'matches'];
/** Linux gives a process about 2 MiB for its arguments and variables together. */
const MOST_OUTPUT = LIMITS.expandedContainer;

function countsOf(variables: readonly CheckedVariable[]): Record<Verdict, number> {
  const counts = { differs: 0, missing: 0, unexplained: 0, matches: 0 };
  for (const { verdict } of variables) counts[verdict] += 1;
  return counts;
}

/** A variable's value may hold a manifest too, so only the text before the first `NAME=` counts. */
const isManifest = (text: string): boolean =>
  /^[ >]*(?:- )?"?(?:apiVersion|kind)"?: ?\S|^Containers:$|^\{.*"kind":/m.test(text.split(/^[\w.:-]+=/m, 1)[0] ?? '');

const refused = (problem: string): EnvCheck => ({
  variables: [],
  counts: countsOf([]),
  notableCounts: countsOf([]),
  filled: new Map(),
  isPartial: false,
  skippedLines: 0,
  caveats: [],
  problem,
});

function isSecret(row: Row, text: string, isMatch: boolean): boolean {
  if (row.secret || looksSecret(row.name) || /:\/\/[^/@\s]{0,256}:[^/@\s]{1,256}@/.test(text)) return true;
  if (isMatch) return false;
  // Lines that run on may be another variable's, and another value may have come from a Secret.
  const rivals = [
    ...row.shadowed.map(({ secret }) => secret),
    ...(row.mayBeOverriddenBy ?? []).map((source) => source.startsWith('Secret')),
  ];
  return text.includes('\n') || rivals.some(Boolean);
}

/** Withholding keeps a text's lines, but not always the white space around what it takes out. */
function fitsWithheld(value: Value, text: string): boolean {
  const squeezed = (each: string): string => each.replace(/[\s\0\uFFFD]+/g, '');
  const parts = partsOf(value).map((part) => (typeof part === 'string' ? squeezed(part) : part));
  return isWithheld(value) && matchValue(parts, squeezed(text)) !== undefined;
}

function checkRow(evidence: Evidence, row: Row, fill: (label: string, text: string) => void): CheckedVariable {
  const observed = evidence.observed.get(row.name);
  const known = { name: row.name, expected: row, observed };
  if (observed === undefined) {
    return {
      ...known,
      verdict: 'missing',
      secret: false,
      routine: evidence.isPartial || row.winner.layer === 'runtime',
      causes: whyMissing(evidence, row),
    };
  }
  const fillings = matchValue(row.value, observed) ?? (fitsWithheld(row.value, observed) ? [] : undefined);
  const secret = isSecret(row, observed, fillings !== undefined);
  if (!fillings)
    return { ...known, verdict: 'differs', secret, routine: false, causes: whyDiffers(evidence, row, observed) };
  // The table masks by what the files show, so it is not given what only the pod shows to be secret.
  for (const [label, text] of fillings) if (text !== undefined && (row.secret || !secret)) fill(label, text);
  return { ...known, verdict: 'matches', secret, routine: true, causes: [] };
}

function checkExtra(evidence: Evidence, name: string, observed: string): CheckedVariable {
  const causes = whyUnexplained(evidence, name, observed);
  const routine = causes[0]?.kind === 'shell' || causes[0]?.kind === 'service';
  return { name, verdict: 'unexplained', observed, secret: !routine || observed.includes('\n'), routine, causes };
}

function likelierContainer(
  report: Report,
  container: Container,
  observed: ReadonlyMap<string, string>,
): Container | undefined {
  const scoreOf = ({ ownEnv }: Container): number =>
    ownEnv.reduce((score, { name, value, link, winner }) => {
      if (link || winner.layer === 'runtime') return score;
      const text = observed.get(name);
      return score + (text !== undefined && matchValue(value, text) ? 1 : -1);
    }, 0);
  let best = { score: Math.max(0, scoreOf(container) + 1), container };
  for (const other of report.containers) {
    const score = scoreOf(other);
    if (score > best.score) best = { score, container: other };
  }
  return best.container === container ? undefined : best.container;
}

/** Holds the output of `kubectl exec … -- env` against a container of a scenario's report. Nothing of it is kept. */
export function checkEnv(scenario: Scenario, report: Report, container: Container, output: string): EnvCheck {
  if (output.length > MOST_OUTPUT) return refused(`This output is past the limit of ${MOST_OUTPUT / 2 ** 20} MiB.`);
  if (isManifest(output))
    return refused('This is a manifest, and no pod’s output. Add it to the files, and give the output of env here.');
  const expected = new Map(container.env.map(({ name, value }) => [name, value]));
  const { variables: observed, skippedLines } = parsePrintenv(output, expected);
  if (observed.size === 0)
    return refused('No line of this has the form NAME=value, as the output of env or printenv does.');

  const isPartial = expected.has('KUBERNETES_SERVICE_HOST') && !observed.has('KUBERNETES_SERVICE_HOST');
  const evidence: Evidence = {
    container,
    observed,
    isPartial,
    alternatives: () => alternativesOf(scenario, report, container),
  };
  const seen = new Map<string, Set<string>>();
  const fill = (label: string, text: string): void => void seen.set(label, (seen.get(label) ?? new Set()).add(text));
  const variables = [
    ...container.env.map((row) => checkRow(evidence, row, fill)),
    ...[...observed].flatMap(([name, value]) => (expected.has(name) ? [] : [checkExtra(evidence, name, value)])),
  ].sort(
    (a, b) =>
      Number(a.routine) - Number(b.routine) ||
      VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) ||
      byText(a.name, b.name),
  );
  const likelier = variables[0]?.routine ? undefined : likelierContainer(report, container, observed);
  return {
    variables,
    counts: countsOf(variables),
    notableCounts: countsOf(variables.filter(({ routine }) => !routine)),
    // A label that stands for two texts names no one thing.
    filled: new Map(
      [...seen].flatMap(([label, [text, other]]) => (text === undefined || other !== undefined ? [] : [[label, text]])),
    ),
    likelier: likelier && { id: likelier.id, label: labelOf(likelier) },
    isPartial,
    skippedLines,
    caveats: container.caveats ?? [],
  };
}
