import type { EnvKey, HelmRelease, SkippedVariable, ValuesKey } from '../../model/helm-summary.ts';
import { placeOf, placeText } from '../../model/origin.ts';
import { listed } from '../../model/prose.ts';
import type { Candidate, Container, Report } from '../../report.ts';
import { beginsIn, isUsersKey, releaseOf } from '../helm-keys.ts';
import { dataObjectsOf } from '../reach.ts';
import { type Hint, MOST_OF_A_KIND, type Question, skeletonOf } from './hint.ts';

/** The keys that were meant to set a name and that no template has used, one for each reason. The user's come first. */
function idleKeys(release: HelmRelease, name: string, isSetSomewhere: boolean): ValuesKey[] {
  const keys = release.keys
    .filter((key) => key.variable !== undefined && skeletonOf(key.variable) === skeletonOf(name))
    .filter((key) => key.fate !== 'read' || !isSetSomewhere)
    .filter((key) => isUsersKey(release, key) || (key.fate !== 'unread' && key.fate !== 'read'))
    .reverse();
  // A value that a later one overrides has lost nothing that the later one has not.
  const telling = keys.filter(
    (key) =>
      key.fate !== 'overridden' ||
      !release.keys.some(
        (other) => other.path === key.path && other.variable === key.variable && other.fate !== 'overridden',
      ),
  );
  return [...new Map(telling.map((key) => [key.reason, key])).values()];
}

/** The same for a name inside a value of several lines, for charts that take `env` as a block of text. */
function idleBlocks({ objects }: Report, release: HelmRelease, name: string): ValuesKey[] {
  const blocks = release.keys.filter(
    (key) => key.endLine > key.line && key.fate !== 'read' && isUsersKey(release, key),
  );
  return (blocks.length > 0 ? (objects?.placesOf?.(name) ?? []) : []).flatMap((place) => {
    const key = blocks.find((each) => /env/i.test(each.path) && beginsIn(place, each));
    return key ? [{ ...key, ...placeOf(place), variable: name }] : [];
  });
}

function keyHint(key: ValuesKey): Hint {
  const kind = key.fate === 'overridden' ? 'lost' : key.fate === 'switched-off' ? 'switched-off' : 'not-read';
  return {
    ...(key.cause ?? placeOf(key)),
    kind,
    text: `${key.variable} stands at ${placeText(key)}. ${key.reason ?? `A template reads ${key.path}, or a map that holds it, but makes no variable of it.`}`,
  };
}

const switchesText = ({ switches }: SkippedVariable): string =>
  listed(switches.map((each) => `${each.path} (${placeText(each) || 'not set'})`));

const isOfOtherContainer = ({ containers }: SkippedVariable): boolean => containers?.length === 0;

function skippedHint(skipped: SkippedVariable): Hint {
  const { condition, wasTrue, inner, switches } = skipped;
  const branch = `The template sets it${isOfOtherContainer(skipped) ? ' for another container' : ''} at ${placeText(skipped)}, ${wasTrue ? 'unless' : 'only where'} \`${condition.text}\` holds (${placeText(condition)}).`;
  const decider = switches.length > 0 ? `That is decided by ${switchesText(skipped)}.` : 'No value decides that.';
  const further = inner ? ` It also depends on \`${inner.text}\` (${placeText(inner)}).` : '';
  const place =
    [...switches.filter(({ path }) => !path.startsWith('global.')), ...switches].map(placeOf).find(Boolean) ??
    placeOf(condition);
  return { ...place, kind: 'switched-off', text: `${branch} ${decider}${further}` };
}

/** Under any spelling, in any container or as a key of any ConfigMap or Secret. Other hints tell of those. */
function isOffered(report: Report, name: string): boolean {
  const skeleton = skeletonOf(name);
  return (
    report.containers.some(({ ownEnv }) => ownEnv.some((row) => skeletonOf(row.name).endsWith(skeleton))) ||
    dataObjectsOf(report).some(({ keys }) => keys.some(({ key }) => skeletonOf(key) === skeleton))
  );
}

/** What a chart or its values did to a name that is not set, with a sentence for the likeliest cause. */
export function chartHints({ report, container, name }: Question): { hints: Hint[]; summary?: string } {
  const release = releaseOf(report, container);
  if (!release) return { hints: [] };
  const isLost = container.unset.some((row) => row.name === name);
  const idle = idleKeys(release, name, isLost || isOffered(report, name));
  const keys = (idle.length > 0 ? idle : idleBlocks(report, release, name)).filter(
    ({ fate }) => !(isLost && fate === 'overridden'),
  );
  const all = release.skipped.filter((each) => each.name === name);
  // Where a helper has run as far as its own test, another caller of it that is switched off is beside the point.
  const named = all.filter(
    ({ inner }) => !inner || !all.some(({ condition }) => placeText(condition) === placeText(inner)),
  );
  const own = named.filter(({ containers }) => containers?.includes(container.id));
  const likely = [own, named.filter(({ containers }) => !containers), named.filter(isOfOtherContainer)];
  const branches = likely.find((some) => some.length > 0) ?? [];
  const hints = [...keys.slice(0, MOST_OF_A_KIND).map(keyHint), ...branches.slice(0, MOST_OF_A_KIND).map(skippedHint)];
  const [[key], [branch]] = [keys, branches];
  if (key) return { hints, summary: `${key.variable} stands at ${placeText(key)}, and does not count there.` };
  const decider = branch?.switches.length ? ` That is decided by ${switchesText(branch)}.` : '';
  return {
    hints,
    summary:
      branch &&
      `The chart sets ${name} only in ${isOfOtherContainer(branch) ? 'a container that it does not make' : 'a branch that is not taken'}.${decider}`,
  };
}

const envKeysOf = (release: HelmRelease | undefined, { id }: Container): EnvKey[] =>
  release?.envKeys?.filter(({ containers }) => containers.includes(id)) ?? [];

const pathsOf = (keys: readonly EnvKey[]): string => listed([...new Set(keys.map(({ path }) => path))]);

/** Where a chart takes a variable that it does not know. */
export function envKeyHints({ report, container }: Question): Hint[] {
  const keys = envKeysOf(releaseOf(report, container), container);
  if (!keys[0]) return [];
  return [
    {
      ...placeOf(keys[0]),
      kind: 'env-key',
      text: `The chart takes further variables for this container from ${pathsOf(keys)}.`,
    },
  ];
}

const idOf = (candidate: Candidate): string =>
  `${placeText(candidate)}:${candidate.column} ${placeText(candidate.via)}`;

const PATCH = 'a post-renderer, a kustomize patch or a change to the template';

function overrideOf(release: HelmRelease, keys: readonly EnvKey[], { layer, via, template }: Candidate): string {
  if (layer === 'envFrom' && keys.length > 0)
    return `An entry in ${pathsOf(keys)} overrides it, since env beats envFrom.`;
  const entry = via ?? template;
  const later = keys.filter(({ file, line }) => file !== entry?.file || line > entry.line);
  if (later.length === 0) return `Only ${PATCH} overrides it.`;
  const again = `An entry of the same name in ${pathsOf(later)}`;
  return release.serverSideApply
    ? `${again} would put it in env twice, which server-side apply refuses. Without that (Helm 3, or --server-side=false) the later one wins. Otherwise it takes ${PATCH}.`
    : `${again} overrides it, as the later of two in env wins. Server-side apply, as in Helm 4, refuses that.`;
}

/** For a text that a chart's template spells out: that no value changes it, and what would. */
export function hardCodedHints(report: Report, container: Container, candidate: Candidate): Hint[] {
  const release = candidate.isHardCoded && candidate.fate === 'wins' ? releaseOf(report, container) : undefined;
  if (!release) return [];
  // Where another branch has another text for the name, the value that chooses between them does change it.
  const name = container.ownEnv.find(({ winner }) => idOf(winner) === idOf(candidate))?.name;
  const isChosen = (other: SkippedVariable): boolean =>
    (other.name === name || other.name === candidate.holder?.key) &&
    (candidate.tests ?? []).some((test) => placeText(test) === placeText(other.condition));
  if (release.skipped.some(isChosen)) return [];
  const tested = candidate.tests ? ' Values only decide whether the template prints it.' : '';
  const override = overrideOf(release, envKeysOf(release, container), candidate);
  const text = `The text is hard-coded at ${placeText(candidate.template)}, and no value changes it.${tested} ${override}`;
  return [{ ...candidate.template, kind: 'hard-coded', text }];
}
