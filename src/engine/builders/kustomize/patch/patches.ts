import { mapNode, withEntry } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import { at, booleanAt, isNull, type MapNode, mapAt, type Node, type Scalar, scalarAt } from '../../../model/node.ts';
import { headOriginOf, type SourceText } from '../../../model/origin.ts';
import { baseName } from '../../../model/paths.ts';
import { parseOnce } from '../../../read/cache.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { embeddedSource } from '../../../read/documents.ts';
import { parseJson } from '../../../read/parse-json.ts';
import { keepsText } from '../core/dialect.ts';
import { credited } from '../core/edit.ts';
import type { Level } from '../core/level.ts';
import { kustomizeReleases, mergedSources } from '../core/releases.ts';
import { idOf, type Resource, rawAt, titleOf } from '../core/resources.ts';
import { fail, failAsAbsent, type Run, type Step } from '../core/run.ts';
import { withStringMetadata } from '../core/scalars.ts';
import { selectTargets } from '../core/select.ts';
import { targetedPatches } from '../load/kustomization.ts';
import { documentsOf, objectsOf, readable, sourceOf } from '../load/load.ts';
import { oneMerge, schemaOf } from '../load/merge-keys.ts';
import { applyJsonPatch } from './json-patch.ts';
import { mergeAsKubectl } from './old-merge.ts';
import { directiveOf, merge } from './strategic-merge.ts';

const matchesNothing = defineRule(
  'patch-matches-nothing',
  'info',
  'The target of a patch selects no object.',
  'Compare the `target` with the object’s kind, name and namespace, or delete the patch.',
);

const severalDocuments = kustomizeReleases.change('5.2.0', 'One item of patches may hold several documents.');
const commentOnly = kustomizeReleases.change('5.7.0', 'An item of patches may hold nothing but comments.');
const selectingJson6902 = kustomizeReleases.change(
  '3.8.7',
  'The target of patchesJson6902 is a selector. Before, it had to name exactly one object.',
);

const WINS = 'A patch writes over what the bases, the generators and earlier patches gave.';

const beginPatch = ({ run, folder }: Level, item: Node, path: Scalar | undefined): Step =>
  run.step(folder, item, 'patch', path && baseName(path.text), WINS);

function sourceAt({ run, folder }: Level, path: Scalar): SourceText | undefined {
  const file = run.file(folder, path);
  return file && sourceOf(file);
}

function targetsOf({ run, gathered }: Level, target: Node): Resource[] {
  const targets = selectTargets(run, gathered.resources, target);
  if (targets.length > 0) return targets;
  const summary = `This target selects no object${run.isPartial ? ' of the partial build' : ''}, so its patch does nothing.`;
  run.findings.push(matchesNothing({ at: headOriginOf(target), summary }));
  return [];
}

function namedTarget({ run, gathered }: Level, patch: MapNode): Resource {
  const id = idOf(patch);
  const name = at(patch, 'metadata', 'name');
  const [target, second] = gathered.resources.withId(id, !mergedSources.in(run.settings));
  if (second) fail(name, `More than one object is or was ${titleOf(id)}.`, { remedy: 'Give the patch a target.' });
  if (target) return target;
  const [near] = gathered.resources.find(id.name, (resource) => resource.id.kind === id.kind);
  const where = near?.id.namespace === id.namespace ? 'another apiVersion' : `namespace ${near?.id.namespace}`;
  return failAsAbsent(name, `There is no ${titleOf(id)} for this patch.`, {
    remedy: near && `One of that name has ${where}, and the patch must say the same.`,
    realError: 'failed to find unique target for patch',
  });
}

/** Applies one strategic merge patch. It never changes the namespace, nor name or kind unless its options allow it. */
function applyMerge(
  { gathered }: Level,
  step: Step,
  written: MapNode,
  targets: readonly Resource[],
  options?: Node,
): void {
  const [mayRename, mayRetype] = [booleanAt(options, 'allowNameChange'), booleanAt(options, 'allowKindChange')];
  const fixed = [
    ['apiVersion'],
    ['metadata', 'namespace'],
    ...(mayRename ? [] : [['metadata', 'name']]),
    ...(mayRetype ? [] : [['kind']]),
  ];
  const patch = credited(
    step,
    fixed.reduce((node, path) => withEntry(node, path, undefined), written),
  );
  const annotations = mapAt(patch, 'metadata')?.entries.get('annotations');
  // kustomize keeps an object's past in its annotations.
  const forgets =
    isNull(annotations) ||
    [patch, at(patch, 'metadata'), annotations].some((map) => /replace|delete/.test(directiveOf(map) ?? ''));
  for (const target of targets) {
    const old = target.node;
    if (mayRename || mayRetype) target.earlier.push(target.id);
    const site = { step, schema: schemaOf(step.run, target.id), field: 'the object' };
    const merged = oneMerge.in(step.run.settings) ? merge(site, old, patch) : mergeAsKubectl(site, old, patch);
    if (merged?.type !== 'map') {
      gathered.resources.remove(target);
      continue;
    }
    const restore = (node: MapNode, path: string[]): MapNode =>
      at(node, ...path) === at(old, ...path) ? node : withEntry(node, path, at(old, ...path));
    const node = fixed.reduce(restore, merged);
    // Old releases let a patch set the namespace and, in a kind that they do not know, the name.
    const leaked = mergedSources.in(step.run.settings) ? [] : site.schema ? ['namespace'] : ['namespace', 'name'];
    const leak = (object: MapNode, key: string): MapNode =>
      withEntry(object, ['metadata', key], at(written, 'metadata', key) ?? at(object, 'metadata', key));
    gathered.resources.update(target, leaked.reduce(leak, node));
    if (forgets && mergedSources.in(step.run.settings))
      Object.assign(target, { earlier: [], prefixes: [], suffixes: [], needsHash: false });
  }
}

/** On its way to selected targets a patch has its labels and annotations turned into strings, nulls included. */
const stringified = (run: Run, patch: MapNode): MapNode =>
  withStringMetadata(run, withStringMetadata(run, patch, 'labels'), 'annotations');

function applyOperations({ gathered }: Level, step: Step, operations: readonly Node[], target: Resource): void {
  const isInAnnotations = keepsText.in(step.run.settings);
  const hasPast = isInAnnotations && (target.earlier.length > 0 || target.needsHash !== undefined);
  const isBare = hasPast && !mapAt(target.node, 'metadata', 'annotations');
  const node = isBare ? withEntry(target.node, ['metadata', 'annotations'], mapNode([])) : target.node;
  const patched = step.run.attempt(() => applyJsonPatch(step, node, operations));
  if (patched)
    gathered.resources.update(target, isInAnnotations ? withStringMetadata(step.run, patched, 'annotations') : patched);
}

/** The operations of a JSON patch, or undefined where the text is no list. */
function operationsOf({ source, isJson, step: { run } }: Patch): readonly Node[] | undefined {
  const firstLine = source && /^ *(?!---)[^\s#].*/m.exec(source.text)?.[0];
  if (!firstLine || !/^ *[-[]/.test(firstLine)) return undefined;
  const [document] = isJson
    ? parseOnce(source, parseJson, run.caches)
    : documentsOf(source, kubectlDialect, run.caches);
  if (isJson && document?.problem?.kind === 'syntax') {
    fail(document.problem, `A patch that begins with [ is read as strict JSON. ${document.problem.text}`);
  }
  const root = document && readable(document).root;
  return root?.type === 'list' ? root.items : undefined;
}

interface Patch {
  readonly step: Step;
  /** Undefined where its file was not provided. */
  readonly source?: SourceText;
  readonly isJson?: boolean;
}

function readPatch(level: Level, item: Node, inlineField: string, isTrimmed: boolean): Patch {
  const [path, inline] = ['path', inlineField].map((field) =>
    rawAt(item, field).trim() ? scalarAt(item, field) : undefined,
  );
  if (!path === !inline) fail(item, `A patch needs either path or ${inlineField}.`);
  const step = beginPatch(level, item, path);
  if (inline) {
    const source = embeddedSource(inline);
    if (!isTrimmed) return { step, source, isJson: source.text.startsWith('[') };
    return { step, source: { ...source, text: source.text.trimEnd() }, isJson: /^\s*\[/.test(source.text) };
  }
  const file = path && level.run.file(level.folder, path);
  return { step, source: file && sourceOf(file), isJson: file?.text.startsWith('[') };
}

/** One item of `patches`. */
export function applyPatch(level: Level, item: Node): void {
  const { run } = level;
  const read = readPatch(level, item, 'patch', true);
  const { step, source } = read;
  if (!source) return;
  const target = at(item, 'target');
  const operations = operationsOf(read);
  if (operations) {
    if (operations.length === 0) return;
    if (!target) fail(item, 'A JSON patch needs a target.');
    for (const resource of targetsOf(level, target)) {
      resource.earlier.push(resource.id);
      applyOperations(level, step, operations, resource);
    }
    return;
  }
  const patches = objectsOf(run, source);
  if (patches.length > 1 && (target || !severalDocuments.in(run.settings))) {
    const when = target ? 'with a target' : `before ${severalDocuments.from}`;
    fail(patches[1], `An item of patches takes only one document ${when}.`, { remedy: 'Give each its own item.' });
  }
  if (patches.length === 0 && !(source.text ? commentOnly : severalDocuments).in(run.settings))
    fail(item, 'This patch is empty.');
  const options = at(item, 'options');
  for (const patch of patches) {
    if (target) applyMerge(level, step, stringified(run, patch), targetsOf(level, target), options);
    else run.attempt(() => applyMerge(level, step, patch, [namedTarget(level, patch)], options));
  }
}

/** The items of `patchesStrategicMerge`: paths, or the patches themselves. */
export function applyStrategicMerges(level: Level, items: readonly Scalar[]): void {
  const { run } = level;
  const isNew = keepsText.in(run.settings);
  let count = 0;
  for (const item of items) {
    const isInline = targetedPatches.in(run.settings) && /\n|^\s*\{/.test(item.text);
    if (!isInline && item.text.includes('\n')) fail(item, `Before ${targetedPatches.from} a patch must be a file.`);
    const source = isInline ? embeddedSource(item) : sourceAt(level, item);
    const step = beginPatch(level, item, isInline ? undefined : item);
    for (const patch of source ? objectsOf(run, source) : []) {
      count += 1;
      run.attempt(() => applyMerge(level, step, isNew ? stringified(run, patch) : patch, [namedTarget(level, patch)]));
    }
  }
  if (isNew && items.length > 0 && count === 0 && !run.isPartial) fail(items[0], 'This patch is empty.');
}

/** One item of `patchesJson6902`. A rename that it makes is not followed by references. */
export function applyJson6902(level: Level, item: Node, inlineField = 'patch'): void {
  const { run } = level;
  const target = at(item, 'target');
  if (!target || !rawAt(target, 'name')) fail(item, 'An item of patchesJson6902 needs a target with a name.');
  const read = readPatch(level, item, inlineField, false);
  if (!read.source) return;
  const operations = operationsOf(read);
  if (!operations?.length) fail(item, 'This patch is no list of operations.');
  const targets = targetsOf(level, target);
  if (targets.length !== 1 && !selectingJson6902.in(run.settings) && !run.isPartial) {
    fail(target, `Before ${selectingJson6902.from} this target must name exactly one object.`);
  }
  for (const resource of targets) applyOperations(level, read.step, operations, resource);
}
