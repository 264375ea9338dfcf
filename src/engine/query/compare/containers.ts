import { byText } from '../../model/prose.ts';
import { sameValue } from '../../model/value.ts';
import type { Container, Report, Row } from '../../report.ts';
import type { Pair } from '../pair-containers.ts';
import { whyChanged, whyOnly, whyStatus } from './reasons.ts';
import type { ContainerComparison, Hand, VariableChange } from './types.ts';
import { labelsOf, mayBeEqual, Unknowns } from './unknowns.ts';
import { compareWords } from './words.ts';

const NOTHING = {
  variables: [],
  unsettled: [],
  ownUnknowns: { left: [], right: [] },
  words: [],
  unchanged: 0,
} as const;

const depending = (sources: readonly string[]): Pick<VariableChange, 'dependsOn'> =>
  sources.length > 0 ? { dependsOn: [...new Set(sources)] } : {};

function onlyOn(hand: Hand, row: Row, other: Unknowns): VariableChange {
  const { name, link } = row;
  const suppliers = other.suppliersOf(name);
  const change = hand === 'left' ? 'removed' : 'added';
  return {
    name,
    change,
    [hand]: row,
    ...whyOnly(row, hand, other.container, suppliers),
    link,
    ...depending(suppliers),
  };
}

function changed(left: Row, right: Row, unknowns: readonly string[], overriders: readonly string[]): VariableChange {
  return {
    name: right.name,
    change: 'changed',
    left,
    right,
    ...whyChanged(left, right, unknowns.length > 0),
    link: left.link && right.link,
    ...depending([...unknowns, ...overriders]),
  };
}

/** How one name differs, if it does. */
function changeOf(before: Row | undefined, after: Row | undefined, left: Unknowns, right: Unknowns): VariableChange[] {
  if (!before) return after ? [onlyOn('right', after, left)] : [];
  if (!after) return [onlyOn('left', before, right)];
  const isKnown = typeof before.value === 'string' && typeof after.value === 'string';
  const hasSameUnknowns = isKnown || left.sourceOf(before) === right.sourceOf(after);
  if (hasSameUnknowns && sameValue(before.value, after.value)) return [];
  const isOpen = !hasSameUnknowns && mayBeEqual(before.value, after.value);
  const labels = isOpen ? [...labelsOf(before.value), ...labelsOf(after.value)] : [];
  return [changed(before, after, labels, [...(before.mayBeOverriddenBy ?? []), ...(after.mayBeOverriddenBy ?? [])])];
}

function unsettledOf(before: Row, after: Row, left: Unknowns, right: Unknowns): VariableChange[] {
  if (after.link || after.winner.layer === 'runtime') return [];
  const [was = [], is = []] = [before.mayBeOverriddenBy, after.mayBeOverriddenBy];
  if (was.length + is.length === 0) return [];
  const own = [...left.own(was, right, is), ...right.own(is, left, was)];
  return own.length > 0 ? [changed(before, after, [], own)] : [];
}

const byName = (a: VariableChange, b: VariableChange): number =>
  Number(a.link) - Number(b.link) || byText(a.name, b.name);

interface Links {
  readonly left: ReadonlyMap<string, Row>;
  readonly right: ReadonlyMap<string, Row>;
  /** The names that one side lacks, or that may have another value there. */
  readonly differing: readonly string[];
}

const isSameLink = (a: Row | undefined, b: Row | undefined): boolean =>
  a === b ||
  (a !== undefined &&
    b !== undefined &&
    sameValue(a.value, b.value) &&
    (typeof a.value === 'string' || a.winner.holder?.namespace === b.winner.holder?.namespace));

/** Compares the containers of two reports. The Service links of two namespaces are compared once for all their containers. */
export class ContainerComparer {
  readonly #reports: readonly [Report, Report];
  readonly #links = new Map<readonly Row[], Map<readonly Row[], Links>>();

  constructor(left: Report, right: Report) {
    this.#reports = [left, right];
  }

  #linksOf(...containers: readonly [Container, Container]): Links {
    const [before = [], after = []] = containers.map((each) => each.linkRows ?? each.env.slice(each.ownEnv.length));
    const known = this.#links.get(before)?.get(after);
    if (known) return known;
    const named = (rows: readonly Row[]): Map<string, Row> => new Map(rows.map((row) => [row.name, row]));
    const [left, right] = [named(before), named(after)];
    const names = new Set([...left.keys(), ...right.keys()]);
    const links = { left, right, differing: [...names].filter((name) => !isSameLink(left.get(name), right.get(name))) };
    this.#links.set(before, (this.#links.get(before) ?? new Map<readonly Row[], Links>()).set(after, links));
    return links;
  }

  compare([left, right]: Pair): ContainerComparison {
    if (!left || !right) return { left, right, ...NOTHING, differs: true, isUncertain: false };
    if (left === right)
      return { left, right, ...NOTHING, unchanged: right.counts.variables, differs: false, isUncertain: false };
    const [was, is] = [new Unknowns(left), new Unknowns(right)];
    const links = this.#linksOf(left, right);
    const variables: VariableChange[] = [];
    const unsettled: VariableChange[] = [];
    for (const name of new Set([...was.rows.keys(), ...is.rows.keys(), ...links.differing])) {
      const [before, after] = [was.rows.get(name) ?? links.left.get(name), is.rows.get(name) ?? links.right.get(name)];
      const changes = changeOf(before, after, was, is);
      variables.push(...changes);
      if (changes.length === 0 && before && after) unsettled.push(...unsettledOf(before, after, was, is));
    }
    const ownUnknowns = {
      left: was.own(was.openSources, is, is.openSources),
      right: is.own(is.openSources, was, was.openSources),
    };
    const words = compareWords(left, right);
    const statusReason =
      left.status === right.status
        ? undefined
        : [...whyStatus(left, 'left', this.#reports[0]), ...whyStatus(right, 'right', this.#reports[1])].join(' ');
    const telling = variables.filter(({ link }) => !link);
    const isSure = telling.some(({ dependsOn }) => !dependsOn) || words.length > 0 || statusReason !== undefined;
    const differs =
      isSure || [telling, unsettled, ownUnknowns.left, ownUnknowns.right].some(({ length }) => length > 0);
    return {
      left,
      right,
      variables: variables.sort(byName),
      unsettled: unsettled.sort(byName),
      ownUnknowns,
      words,
      unchanged: right.counts.variables - variables.filter((each) => each.right).length - unsettled.length,
      statusReason,
      differs,
      isUncertain: differs && !isSure,
    };
  }
}
