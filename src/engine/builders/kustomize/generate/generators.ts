import { mapNode, objectNode, stringNode, withEntry, withLost } from '../../../model/build.ts';
import { at, booleanAt, entriesAt, type MapNode, mapAt, type Node, type Past, scalarAt } from '../../../model/node.ts';
import { listed } from '../../../model/prose.ts';
import { keepsText } from '../core/dialect.ts';
import { displacing, pastOf } from '../core/edit.ts';
import { markChangeable } from '../core/left-out.ts';
import type { Level } from '../core/level.ts';
import { kustomizeReleases, mergedSources } from '../core/releases.ts';
import { idOf, makeResource, type Resource, rawAt, titleOf } from '../core/resources.ts';
import { fail, type Step } from '../core/run.ts';
import { asStrings, freshString, spelledNull } from '../core/scalars.ts';
import { GeneratorData } from './generator-data.ts';

const mergeMayDropHash = kustomizeReleases.change(
  '5.0.0',
  'A merging generator can switch the hash off. Before, the first generator decided.',
);

const joined = (...maps: readonly (Node | undefined)[]): MapNode | undefined => {
  const entries = maps.flatMap((map) => [...entriesAt(map)]);
  return entries.length > 0 ? mapNode(entries) : undefined;
};

/** The old object's data under the new, or with `replace` only the new. Either way the old values are remembered. */
function overlaid(step: Step, old: MapNode, data: MapNode, behavior: Node): MapNode {
  const isMerge = rawAt(behavior) === 'merge';
  const entries = new Map(isMerge ? asStrings(old).entries : []);
  step.run.spend(entries.size >> 2);
  for (const [key, value] of data.entries) {
    const earlier = old.entries.get(key);
    entries.set(key, earlier ? displacing(step, earlier, value, value, 'sets this key again') : value);
  }
  const deed = 'has behavior: replace, which drops every key that it does not list';
  const dropped = isMerge ? [] : [...old.entries].filter(([key]) => !entries.has(key));
  const lost = dropped.map(([key, value]) => pastOf(step, value, 'removed', deed, behavior, key));
  return withLost({ ...old, entries }, [...lost, ...(data.lost ?? [])]);
}

/** What `merge` and `replace` make of an object: the new one, with the old name and metadata. */
function absorbed(step: Step, old: MapNode, made: MapNode, data: MapNode, behavior: Node): MapNode {
  const isMerge = rawAt(behavior) === 'merge';
  const [before, after] = [at(old, 'metadata'), at(made, 'metadata')];
  const under = (field: string): MapNode | undefined => {
    const both = joined(at(before, field), at(after, field));
    return both
      ? asStrings(both, spelledNull.in(step.run.settings))
      : keepsText.in(step.run.settings)
        ? undefined
        : mapNode([]);
  };
  const names = {
    name: at(before, 'name'),
    namespace: at(mergedSources.in(step.run.settings) ? before : after, 'namespace'),
  };
  const metadata = objectNode({ ...names, labels: under('labels'), annotations: under('annotations') }, before);
  let node = withEntry(made, 'metadata', metadata);
  const oldData = mapAt(old, 'data');
  const newData = oldData ? overlaid(step, oldData, data, behavior) : data;
  const isKept = newData.entries.size > 0 || (!isMerge && at(made, 'data'));
  node = withEntry(node, 'data', isKept ? newData : undefined);
  if (isMerge) node = withEntry(node, 'binaryData', joined(at(old, 'binaryData')));
  const lost = [...old.entries]
    .filter(([key]) => /data$/i.test(key) && !node.entries.has(key))
    .map(([key, child]): Past => {
      const deed = `has behavior: ${rawAt(behavior)}, which drops the old ${key}`;
      return pastOf(step, child, 'removed', deed, behavior, key);
    });
  return withLost(node, [...(old.lost ?? []), ...lost]);
}

function findOld({ run, gathered }: Level, made: MapNode, behavior: Node | undefined): Resource | undefined {
  const id = idOf(made);
  const name = at(made, 'metadata', 'name');
  const [old, second] = gathered.resources.withId(id, !mergedSources.in(run.settings));
  if (second)
    fail(name, `More than one object is or was ${titleOf(id)}, so this generator has no single one to change.`);
  if (old && !behavior) {
    fail(name, `${titleOf(id)} exists already.`, { remedy: 'Add behavior: merge or behavior: replace.' });
  }
  if (!old && behavior && !run.isPartial) {
    const elsewhere = gathered.resources.withId(id, true)[0];
    fail(behavior, `There is no ${titleOf(id)} in namespace ${id.namespace} to ${rawAt(behavior)}.`, {
      remedy: elsewhere
        ? `Give this generator namespace: ${elsewhere.id.namespace}.`
        : 'Use the name that the base gives it, or drop behavior.',
    });
  }
  return old;
}

/** Runs one entry of `configMapGenerator` or `secretGenerator`. `shared` is the level's `generatorOptions`. */
export function generate(level: Level, kind: 'ConfigMap' | 'Secret', generator: MapNode, shared?: Node): void {
  const { run, folder, gathered } = level;
  const name = scalarAt(generator, 'name');
  if (!name?.text) fail(generator, 'A generator needs a name.');
  const isSecret = kind === 'Secret';
  const behavior = /^(merge|replace)$/.test(rawAt(generator, 'behavior')) ? at(generator, 'behavior') : undefined;
  const wins =
    behavior && `This generator has behavior: ${rawAt(behavior)}, so its keys go over those that the object had.`;
  const step = run.step(folder, generator, isSecret ? 'secretGenerator' : 'configMapGenerator', name.text, wins);
  const options = [shared, at(generator, 'options')];
  const isOn = (flag: string): boolean => options.some((each) => booleanAt(each, flag));
  const quoted = (field: string): MapNode | undefined => {
    const both = joined(...options.map((each) => at(each, field)));
    return both && mapNode([...both.entries].map(([key, value]) => [key, stringNode(rawAt(value), value)]));
  };
  const reader = new GeneratorData(step, folder, isSecret);
  const lackedBefore = run.lacked.length;
  const data = reader.read(generator);
  const namespace = scalarAt(generator, 'namespace');
  const metadata = {
    name: freshString(name.text, name),
    namespace: namespace?.text ? freshString(namespace.text, namespace) : undefined,
    labels: quoted('labels'),
    annotations: quoted('annotations'),
  };
  const made = objectNode(
    {
      apiVersion: 'v1',
      kind,
      metadata: objectNode(metadata, generator),
      type: isSecret
        ? freshString(rawAt(generator, 'type') || 'Opaque', at(generator, 'type') ?? generator)
        : undefined,
      data: isSecret || data.entries.size > 0 ? data : undefined,
      immutable: isOn('immutable') || undefined,
    },
    generator,
  );

  const old = findOld(level, made, behavior);
  const resource = old ?? makeResource(run, made, name);
  const wantsHash = !isOn('disableNameSuffixHash');
  if (old && behavior) {
    gathered.resources.update(old, absorbed(step, old.node, made, data, behavior));
    old.needsHash &&= wantsHash || !mergeMayDropHash.in(run.settings);
  } else {
    resource.needsHash = wantsHash;
    gathered.resources.add(resource, name);
  }
  if (rawAt(behavior) === 'replace') Object.assign(resource, { moreKeys: undefined, mayBeChangedBy: undefined });
  else if (behavior && !old)
    resource.moreKeys = 'Its generator merges into an object in the missing part of the build.';
  // Nothing overrides within one generator, so a file that it lacks can change only the keys of earlier ones.
  const own = [...data.entries.keys()];
  if (resource.settledKeys) resource.settledKeys = [...resource.settledKeys, ...own];
  if (reader.lacking.length === 0) return;
  resource.moreKeys = `Its generator reads ${listed(reader.lacking)}, which was not provided.`;
  markChangeable(resource, run.lacked.slice(lackedBefore), own);
}
