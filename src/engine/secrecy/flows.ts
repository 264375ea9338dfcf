import { decodeBase64 } from '../model/base64.ts';
import { derived } from '../model/caches.ts';
import type { ApiObject } from '../model/cluster.ts';
import type { HelmRelease } from '../model/helm-summary.ts';
import { entriesAt, type Node } from '../model/node.ts';
import { type Origin, originOf, placeOf } from '../model/origin.ts';
import { isHidden } from '../model/secrecy.ts';
import { kindOfName } from '../model/secret-names.ts';
import { isWords, judgeValue } from '../model/secret-values.ts';
import { knownText, sizeOf, type Value } from '../model/value.ts';
import type { Candidate, Container, Word } from '../report.ts';
import { commandHits } from './commands.ts';
import { guessed, type Hit, hitsAround, NO_HITS, type Seen, type Verdict, verdictOf } from './hit.ts';
import { inlineHits } from './inline.ts';
import { lineHits } from './lines.ts';
import { isOwnUserName, withRepeats } from './secret-objects.ts';

/**
 * A place whose text ends up in a secret. A ConfigMap key that is read into DB_PASSWORD, or a chart's value that fills
 * a Secret, does not show that by itself.
 */
export interface Flow extends Origin {
  readonly verdict: Verdict;
  /** The secret. A value at that place counts if it is a part of it. Without it, any value there does. */
  readonly secret?: string;
}

export function originsOf(source: Candidate | Word): Origin[] {
  const own = placeOf(source);
  const inputs = source.inputs?.map(placeOf).filter((place) => place !== undefined) ?? [];
  return own ? [own, ...inputs] : inputs;
}

function flowFrom({ file, line, column, endLine, endColumn }: Origin, verdict: Verdict, secret?: string): Flow {
  return { file, line, column, endLine, endColumn, verdict, secret };
}

type Rows = Pick<Container, 'ownEnv' | 'unset'>;

function forEachCandidate({ ownEnv, unset }: Rows, visit: (name: string, candidate: Candidate) => void): void {
  for (const { name, winner, shadowed } of ownEnv) {
    visit(name, winner);
    if (shadowed.length > 0) for (const each of shadowed) visit(name, each);
  }
  for (const { name, candidates } of unset) for (const each of candidates) visit(name, each);
}

export function candidatesOf(rows: Rows): [string, Candidate][] {
  const all: [string, Candidate][] = [];
  forEachCandidate(rows, (name, candidate) => all.push([name, candidate]));
  return all;
}

/** The secrets that a finished value shows by its own text. */
export function valueHits(value: Value): readonly Hit[] {
  const text = knownText(value);
  const hits = text.includes('\n') ? lineHits(text) : inlineHits(text);
  return hits.length === 0 ? NO_HITS : hits.filter((hit) => isHidden(hit) && hit.value !== '\uFFFC');
}

/** In characters. What `$(VAR)` has made longer is no connection string, and each of its parts is read where it is written. */
const LONGEST_EXPANSION = 4096;

const ownHits = ({ value, steps }: Candidate | Word): readonly Hit[] =>
  steps?.length && sizeOf(value) > LONGEST_EXPANSION ? NO_HITS : valueHits(value);

export interface ContainerSecrets {
  /** What `valueHits` gives, where it gives any. */
  readonly hits: ReadonlyMap<Candidate | Word, readonly Hit[]>;
  readonly flows: readonly Flow[];
}

export const secretsOfContainer = derived((container: Container): ContainerSecrets => {
  const hits = new Map<Candidate | Word, readonly Hit[]>();
  const flows: Flow[] = [];
  const follow = (source: Candidate | Word, secret: string, verdict: Verdict): void => {
    const read = source.steps?.flatMap(({ from, outcome }) => (from && outcome === 'expanded' ? [from] : [])) ?? [];
    for (const place of [...originsOf(source), ...read]) flows.push(flowFrom(place, verdict, secret));
  };
  const note = (source: Candidate | Word, found: readonly Hit[]): void => {
    if (found.length === 0) return;
    hits.set(source, found);
    for (const { value, reason, name } of found) follow(source, value, guessed(reason, name));
  };
  forEachCandidate(container, (name, candidate) => {
    const { holder, value, written, secret } = candidate;
    if (holder?.kind === 'Service' || holder?.kind === 'Secret') return;
    if (secret && judgeValue(name, knownText(value)) === 'guessed')
      follow(candidate, `${knownText(value)}\n${knownText(written ?? '')}`, guessed(`the value of ${name}`, name));
    else note(candidate, ownHits(candidate));
  });
  const { words, image = '' } = container;
  if (words.length === 0) return { hits, flows };
  const inCommand = commandHits([image.replace(/[:@][^/]*$/, ''), ...words.map(({ value }) => knownText(value))]);
  for (const [index, word] of words.entries())
    note(word, [...ownHits(word), ...(inCommand.get(index + 1) ?? []).filter(isHidden)]);
  return { hits, flows };
});

/** The variables that Flux put into a text, with those that they override. */
const variablesIn = ({ derivation }: Node): Node[] =>
  derivation?.inputs.flatMap((input) => (input.writer?.id.startsWith('postBuild:') ? withRepeats(input) : [])) ?? [];

/** Where the values of a Secret are written, and those that they replaced. */
export const flowsIntoSecret = derived(({ node: secret }: ApiObject): readonly Flow[] => {
  const flows: Flow[] = [];
  for (const field of ['data', 'stringData']) {
    entriesAt(secret, field).forEach((value, name) => {
      for (const node of withRepeats(value).concat(variablesIn(value))) {
        const place = originOf(node);
        if (!place || node.type !== 'scalar') continue;
        if (name === 'username' && isOwnUserName(secret, node, field === 'data')) continue;
        const text = field === 'data' ? `${node.text}\n${decodeBase64(node.text).text}` : node.text;
        flows.push(flowFrom(place, verdictOf('certain', 'put into a Secret', name), text));
      }
    });
  }
  return flows;
});

export const flowsOfChart = ({ secretValues }: HelmRelease): Flow[] =>
  secretValues.map((origin) => flowFrom(origin, verdictOf('certain', 'put into a Secret by a chart')));

export const likelyFlowsOf = ({ likelySecretValues = [] }: HelmRelease): Flow[] =>
  likelySecretValues.map((origin) =>
    flowFrom(origin, { ...guessed('named by the template of a Secret'), isUnplaced: true }),
  );

/** A port, a count or a version, which a chart may print into a Secret beside the password. */
const SMALL_NUMBER = /^(?:\d{1,5}|\d+\.[\d.]+)$/;

/** A chart prints its cluster's domain or a user's name into a Secret too. Where they also stand in the open, they are none. */
const mayBePlain = ({ secret, file }: Flow, name: string, value: string): boolean =>
  secret === undefined &&
  (/(?:^|\/)values\.yaml$/.test(file) || /(?:domain|override|host|user|username|database)$/i.test(name)) &&
  !kindOfName(name) &&
  isWords(value);

/** The hits in a value at a place that these flows begin at. */
export function flowHits({ text, name, isFile, isComment }: Seen, flows: readonly Flow[]): readonly Hit[] {
  const value = text.trim();
  const takes = ({ secret }: Flow): boolean => {
    if (secret === undefined) return !isFile && (!SMALL_NUMBER.test(value) || judgeValue(name, value) === 'guessed');
    return value.length < 4 || isFile
      ? `\n${secret}\n`.includes(`\n${value}\n`) || (secret.includes(`\n${text}`) && isFile === true)
      : secret.includes(value);
  };
  const taking = isComment || value === '' ? [] : flows.filter(takes);
  const flow = taking.find(({ verdict }) => verdict.level === 'certain') ?? taking[0];
  if (!flow) return NO_HITS;
  const isUnplaced =
    taking.every(({ verdict }) => verdict.isUnplaced) ||
    taking.some((each) => mayBePlain(each, name, value)) ||
    undefined;
  return hitsAround(text, { ...flow.verdict, name: name || flow.verdict.name, isUnplaced });
}
