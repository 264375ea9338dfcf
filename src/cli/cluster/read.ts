import { type Gap, READING, type Reading } from '../../engine/model/live.ts';
import { listed } from '../../engine/model/prose.ts';
import type { Files } from '../../engine/scenario.ts';
import { tell } from '../output/terminal.ts';
import { type Flags, UsageError } from '../usage.ts';
import { isWorkloadName, KINDS, type Kind, OBJECT_NAME, PODS } from './kinds.ts';
import type { Answer, Kubectl } from './kubectl.ts';
import { containersOf, fileOf, keyOf, type LiveObject, strippedSecret } from './objects.ts';
import { isWorkload, withoutRepeats } from './owners.ts';
import { runningGaps, sourcesOf } from './running.ts';

export interface Wanted {
  /** Undefined for all. */
  readonly namespaces: readonly string[] | undefined;
  /** `all`, or those that are named as `deploy/api`, which may be none. */
  readonly workloads: 'all' | readonly string[];
  /** The ConfigMaps and Secrets that the files lack, as `shop/Secret/db`. */
  readonly lacking?: readonly string[];
  /** False where a part of the files is not known, and may make an object that the cluster lacks as yet. */
  readonly isAbsentMissing: boolean;
}

interface Listing extends Answer {
  readonly kind: Kind;
  readonly namespace: string | undefined;
}

/** Helm keeps each revision of a release in one, which no container reads. */
const NO_HELM_RECORDS = '--field-selector=type!=helm.sh/release.v1';

const scopeOf = (namespace: string | undefined): string =>
  namespace === undefined ? 'all namespaces' : `namespace ${namespace}`;

function gapsOf(failed: readonly Listing[], here: string, wanted: Wanted): Gap[] {
  const said = (listings: readonly [Listing, ...Listing[]], effect: string): string => {
    const [{ isForbidden, namespace, error }] = listings;
    const kinds = listed(
      listings.map(({ kind }) => `${kind.kind}s`),
      KINDS.length,
    );
    const what = `list the ${kinds} of ${scopeOf(namespace)}, so ${effect}.`;
    return isForbidden ? `kubectl is not allowed to ${what}` : `kubectl could not ${what} ${error}`;
  };
  const hides = ({ kind }: Listing): boolean => kind.role === 'workload' && wanted.workloads === 'all';
  const [first, ...alike] = failed.filter((listing) => hides(listing) && listing.isForbidden);
  return failed.flatMap((listing): Gap | Gap[] => {
    const { kind, role } = listing.kind;
    if (alike.includes(listing)) return [];
    if (hides(listing))
      return { message: said([listing, ...(listing === first ? alike : [])], 'their containers are left out') };
    if (role === 'data') return { message: said([listing], 'their keys and values are unknown'), readersOf: kind };
    const adding = role === 'workload' ? 'a webhook adds to them' : 'they add to an environment';
    return { message: said([listing], `what ${adding} is not known`), within: here };
  });
}

async function getNamed(kubectl: Kubectl, word: string, namespace: string | undefined): Promise<LiveObject> {
  const { objects, error } = await kubectl.get([word], namespace);
  const [, , name] = OBJECT_NAME.exec(word) ?? [];
  const found = objects.find(({ metadata }) => metadata.name === name);
  if (found) return found;
  const lead = isWorkloadName(word) ? `Cannot get ${word} from` : `${word} is neither a path nor an object of`;
  throw new UsageError(`${lead} ${scopeOf(namespace)}. ${error ?? ''}`.trim());
}

/** A role may allow `get` for some names where it does not allow `list`. */
async function getByName(kubectl: Kubectl, refused: Listing, keys: readonly string[]): Promise<LiveObject[]> {
  const byNamespace = new Map<string, Set<string>>();
  for (const [namespace = '', kind, name = ''] of keys.map((key) => key.split('/'))) {
    const isWanted = kind === refused.kind.kind && (refused.namespace ?? namespace) === namespace;
    if (isWanted && OBJECT_NAME.test(`x/${name}`))
      byNamespace.set(namespace, (byNamespace.get(namespace) ?? new Set<string>()).add(name));
  }
  const answers = await Promise.all(
    Array.from(byNamespace, ([namespace, names]) => kubectl.get([refused.kind.resource, ...names], namespace)),
  );
  return answers.flatMap(({ objects }) => objects);
}

function tellRefusals(failed: readonly Listing[], asked: number): void {
  const [first] = failed;
  if (first && failed.length === asked) throw new UsageError(`kubectl could read nothing. ${first.error}`);
  const scopes = new Map<string, string[]>();
  for (const { kind, namespace, isForbidden, error } of failed) {
    if (!isForbidden) tell(`kubectl could not list the ${kind.kind}s of ${scopeOf(namespace)}. ${error}`);
    else scopes.set(scopeOf(namespace), [...(scopes.get(scopeOf(namespace)) ?? []), `${kind.kind}s`]);
  }
  for (const [scope, kinds] of scopes)
    tell(`kubectl is not allowed to list ${listed(kinds, KINDS.length)} in ${scope}.`);
}

function readingOf(namespace: string, listings: readonly Listing[], gaps: readonly Gap[], wanted: Wanted): LiveObject {
  const own = listings.filter((listing) => (listing.namespace ?? namespace) === namespace);
  const whole = own.filter(({ error, kind }) => !error && kind.role === 'data' && wanted.isAbsentMissing);
  const reading: Reading = {
    listed: whole.map(({ kind }) => kind.kind),
    gaps: [
      ...gapsOf(
        own.filter(({ error }) => error),
        namespace,
        wanted,
      ),
      ...gaps,
    ],
  };
  return {
    apiVersion: READING.apiVersion,
    kind: READING.kind,
    metadata: { name: READING.name, namespace },
    ...reading,
  };
}

/** The live objects as files. */
export interface Live {
  /** They are apart, since files that are given take their place. */
  readonly workloads: Files;
  readonly others: Files;
  /** Whether all objects of a kind in a namespace were read. */
  wasListed(kind: string, namespace: string): boolean;
}

export async function readCluster(kubectl: Kubectl, wanted: Wanted, flags: Flags): Promise<Live> {
  const scopes: readonly (string | undefined)[] = wanted.namespaces ?? [undefined];
  const names = wanted.workloads === 'all' ? [] : wanted.workloads;
  const named = await Promise.all(names.map((word) => getNamed(kubectl, word, scopes[0])));
  const kinds = KINDS.filter((kind) =>
    kind.role === 'workload'
      ? wanted.workloads === 'all' || (kind === PODS && named.some((each) => each.kind !== PODS.kind))
      : !kind.webhook || flags.webhook?.includes(kind.webhook),
  );
  const list = async (kind: Kind, namespace: string | undefined): Promise<Listing> => {
    const answer = await kubectl.get([kind.resource, ...(kind.kind === 'Secret' ? [NO_HELM_RECORDS] : [])], namespace);
    return { ...answer, kind, namespace, objects: answer.objects.filter((object) => object.kind === kind.kind) };
  };
  const listings = await Promise.all(scopes.flatMap((namespace) => kinds.map((kind) => list(kind, namespace))));
  const failed = listings.filter(({ error }) => error);
  tellRefusals(failed, named.length + listings.length);

  const found = listings.flatMap(({ objects }) => objects);
  const workloads = wanted.workloads === 'all' ? withoutRepeats(found.filter(isWorkload)) : named;
  const referred = workloads.flatMap((workload) =>
    containersOf(workload).flatMap((container) =>
      sourcesOf(container).map(({ kind, name }) => keyOf(kind, { ...workload.metadata, name })),
    ),
  );
  // Without these two the answer says what it does for files: an address is unknown, and so is a namespace's annotation.
  const extras = [
    ...(scopes.includes('default') || !wanted.namespaces ? [] : [['service/kubernetes']]),
    ...(flags.webhook?.includes('opentelemetry') ? [['namespaces', ...(wanted.namespaces ?? [])]] : []),
  ];
  const more = await Promise.all([
    ...failed.map((refused) => getByName(kubectl, refused, [...referred, ...(wanted.lacking ?? [])])),
    ...extras.map(async (what) => (await kubectl.get(what, 'default')).objects),
  ]);
  const hasValues = flags['read-secrets'] === true || flags['show-secrets'] === true;
  const safe = (object: LiveObject): LiveObject =>
    object.kind === 'Secret' ? strippedSecret(object, hasValues) : object;
  const others = [...found, ...more.flat()].filter((object) => !isWorkload(object));
  const gaps = runningGaps(workloads, [...others, ...found, ...named]);
  const namespaces = new Set(
    wanted.namespaces ?? [...workloads, ...others].flatMap(({ metadata }) => metadata.namespace ?? []),
  );
  const readings = Array.from(namespaces.size > 0 ? namespaces : ['default'], (namespace) => {
    const own = gaps.flatMap(([where, gap]) => (where === namespace ? gap : []));
    return readingOf(namespace, listings, own, wanted);
  });
  const filesOf = (objects: readonly LiveObject[]): Files => Object.fromEntries(objects.map(safe).map(fileOf));
  return {
    workloads: filesOf(workloads),
    others: filesOf([...others, ...readings]),
    wasListed: (kind, namespace) =>
      listings.some((each) => !each.error && each.kind.kind === kind && (each.namespace ?? namespace) === namespace),
  };
}
