import { at, type MapNode, mapsAt, type Node, type Scalar, scalarAt } from '../../model/node.ts';
import { isWithin, joinPath, shownFolder } from '../../model/paths.ts';
import { kubectlDialect } from '../../read/dialect.ts';
import { embeddedSource } from '../../read/documents.ts';
import { runPlugin } from './builtins.ts';
import { defaultFields } from './core/default-fields.ts';
import { keepsText } from './core/dialect.ts';
import { markingLeftOut } from './core/left-out.ts';
import type { Gathered, Level } from './core/level.ts';
import { kustomizeReleases, mergedSources } from './core/releases.ts';
import { makeResource, Resources, rawAt } from './core/resources.ts';
import { fail, isRemote, type Run } from './core/run.ts';
import { dropLocal, isLocal, localLoads, localStays } from './finish/output.ts';
import { addVar, declareVar } from './finish/vars.ts';
import { generate } from './generate/generators.ts';
import { inflateChart } from './generate/helm-charts.ts';
import { chartEntriesOf } from './generate/helm-entry.ts';
import { addConfigurations, takeFields } from './load/configurations.ts';
import { readKustomization, readTopKustomization, scalarsAt, targetedPatches } from './load/kustomization.ts';
import { objectsOf, sourceOf } from './load/load.ts';
import { addOpenApi, isBuiltIn } from './load/merge-keys.ts';
import { applyJson6902, applyPatch, applyStrategicMerges } from './patch/patches.ts';
import { setImage } from './transform/images.ts';
import { setLabels, setPairs } from './transform/labels.ts';
import { addAffix, setNamespace } from './transform/names.ts';
import { applyReplacements } from './transform/replacements.ts';
import { setReplicas } from './transform/replicas.ts';

const lateComponents = kustomizeReleases.change(
  '5.1.0',
  'Components run after the generators of the kustomization that lists them. Before, they ran first.',
);

const nothingGathered = (run: Run): Gathered => ({
  resources: new Resources(run),
  vars: new Map(),
  fields: defaultFields(run.settings, run.caches),
});

function absorb(run: Run, into: Gathered, from: Gathered, item: Scalar): void {
  if (into.resources.all.size === 0) into.resources = from.resources;
  else for (const resource of from.resources.all) into.resources.add(resource, item);
  if (into.vars.size === 0) into.vars = from.vars;
  else for (const each of from.vars.values()) addVar(into.vars, each);
  takeFields(run, into, from.fields);
}

/** Builds the folder that `item` names into `gathered`, or notes that it is missing. */
function enter(parent: Level, item: Scalar, gathered: Gathered, isComponent: boolean): void {
  const { run } = parent;
  const folder = joinPath(parent.folder, item.text);
  if (item.text.startsWith('/')) fail(item, 'A folder must be given relative to this kustomization.');
  if (run.fileAt(folder)) fail(item, `${folder} is a file, and a folder is needed here.`);
  if (isRemote(item.text) || !run.isFolder(folder)) {
    if (isComponent) markingLeftOut(parent, [], () => run.lack(item, item.text, folder));
    else run.lack(item, item.text, folder);
    return;
  }
  for (let above: Level | undefined = parent; above; above = above.parent) {
    if (!isWithin(above.folder, folder)) continue;
    const how = above.folder === folder ? 'is' : `holds ${above.folder}, which is`;
    fail(item, `${shownFolder(folder)} ${how} being built already.`, { realError: 'cycle detected' });
  }

  const kustomization = readKustomization(run, folder, item);
  if ((rawAt(kustomization, 'kind') === 'Component') !== isComponent) {
    const remedy = `List it under ${isComponent ? 'resources' : 'components'}.`;
    fail(item, `${shownFolder(folder)} is ${isComponent ? 'no' : 'a'} Component.`, { remedy });
  }
  const own = isComponent ? gathered : nothingGathered(run);
  build({ run, folder, kustomization, gathered: own, parent });
  if (isComponent) {
    // kustomize moves what a component returns into an empty level.
    gathered.hasFields = false;
    takeFields(run, gathered, gathered.fields);
  } else absorb(run, gathered, own, item);
}

function loadResources(level: Level): void {
  const { run, folder, kustomization, gathered } = level;
  const [resources, bases] = [scalarsAt(kustomization, 'resources'), scalarsAt(kustomization, 'bases')];
  const isEither = mergedSources.in(run.settings);
  for (const item of isEither ? [...resources, ...bases] : [...bases, ...resources]) {
    if (isEither ? namesFolder(level, item) : bases.includes(item)) {
      enter(level, item, gathered, false);
      continue;
    }
    const file = run.file(folder, item);
    for (const node of file ? objectsOf(run, sourceOf(file)) : []) {
      if (isLocal(node) && keepsText.in(run.settings) && !localLoads.in(run.settings)) continue;
      const resource = makeResource(run, node);
      if (!isBuiltIn(resource.id, run.settings)) run.hasBuiltInSchema ??= true;
      gathered.resources.add(resource, at(node, 'metadata', 'name') ?? item);
    }
  }
}

/** A path that is absent counts as a folder unless it ends like a file. */
function namesFolder({ run, folder }: Level, item: Scalar): boolean {
  const path = joinPath(folder, item.text);
  return !run.fileAt(path) && (run.isFolder(path) || !/\.(ya?ml|json)$/.test(path));
}

/** The objects that an item of `generators`, `transformers` or `validators` stands for. */
function configsOf(level: Level, item: Scalar): MapNode[] {
  const { run, folder } = level;
  if (/\n|^\s*\{/.test(item.text)) return objectsOf(run, embeddedSource(item), kubectlDialect);
  if (namesFolder(level, item)) {
    const gathered = nothingGathered(run);
    enter(level, item, gathered, false);
    return [...gathered.resources.all].map(({ node }) => node);
  }
  const file = run.file(folder, item);
  return file ? objectsOf(run, sourceOf(file)) : [];
}

function runPlugins(level: Level, field: string): void {
  for (const item of scalarsAt(level.kustomization, field)) {
    for (const config of configsOf(level, item)) runPlugin(level, config);
  }
}

function runGenerators(level: Level): void {
  const { kustomization } = level;
  const options = at(kustomization, 'generatorOptions');
  for (const entry of mapsAt(kustomization, 'configMapGenerator')) generate(level, 'ConfigMap', entry, options);
  for (const entry of mapsAt(kustomization, 'secretGenerator')) generate(level, 'Secret', entry, options);
  for (const entry of chartEntriesOf(kustomization, level.folder)) inflateChart(level, entry);
  runPlugins(level, 'generators');
}

/** The order is kustomize's own, whatever the order of the fields. */
function runTransformers(level: Level): void {
  const { run, kustomization } = level;
  const { fields } = level.gathered;
  const items = (...names: readonly string[]): MapNode[] => names.flatMap((name) => mapsAt(kustomization, name));
  const [namespace, prefix, suffix] = ['namespace', 'namePrefix', 'nameSuffix'].map((name) =>
    scalarAt(kustomization, name),
  );
  const applyMerges = (field: string): void =>
    markingLeftOut(level, [], () => applyStrategicMerges(level, scalarsAt(kustomization, field)));
  const applyEach = (field: string, apply: (level: Level, item: Node) => void): void => {
    for (const item of items(field)) markingLeftOut(level, [at(item, 'target')], () => apply(level, item));
  };
  applyMerges('patchesStrategicMerge');
  if (targetedPatches.in(run.settings)) applyEach('patches', applyPatch);
  else applyMerges('patches');
  if (namespace?.text) setNamespace(level, namespace, fields.namespace);
  if (prefix?.text) addAffix(level, 'prefixes', prefix, fields.namePrefix);
  if (suffix?.text) addAffix(level, 'suffixes', suffix, fields.nameSuffix);
  for (const item of items('labels')) setLabels(level, item);
  setPairs(level, at(kustomization, 'commonLabels'), fields.commonLabels);
  setPairs(level, at(kustomization, 'commonAnnotations'), fields.commonAnnotations);
  applyEach('patchesJson6902', applyJson6902);
  for (const item of items('replicas')) run.attempt(() => setReplicas(level, item, fields.replicas));
  const images = new Set<Node>();
  for (const item of items('images', 'imageTags')) setImage(level, item, fields.images, images);
  markingLeftOut(level, [], () => applyReplacements(level, items('replacements')));
  markingLeftOut(level, [], () => runPlugins(level, 'transformers'));
}

function build(level: Level): void {
  const { run, kustomization, gathered } = level;
  const runComponents = (): void => {
    for (const item of scalarsAt(kustomization, 'components')) enter(level, item, gathered, true);
  };
  addOpenApi(level);
  loadResources(level);
  if (!lateComponents.in(run.settings)) runComponents();
  addConfigurations(level);
  runGenerators(level);
  if (lateComponents.in(run.settings)) runComponents();
  runTransformers(level);
  for (const item of scalarsAt(kustomization, 'validators')) {
    if (!/\n/.test(item.text) && !namesFolder(level, item)) run.file(level.folder, item);
  }
  for (const item of mapsAt(kustomization, 'vars')) declareVar(level, item);
  if (localLoads.in(run.settings) && !localStays.in(run.settings)) dropLocal(gathered.resources);
}

/** Builds the top kustomization, up to the steps that only the top takes. */
export function buildRoot(run: Run, folder: string): Level {
  const kustomization = readTopKustomization(run, folder);
  const level = { run, folder, kustomization, gathered: nothingGathered(run), parent: undefined };
  for (const node of run.options.objects ?? []) level.gathered.resources.add(makeResource(run, node), node);
  build(level);
  return level;
}
