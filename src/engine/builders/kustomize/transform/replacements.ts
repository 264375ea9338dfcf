import { fixOf, replaceInside } from '../../../fixes/edits.ts';
import { stringNode } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import {
  at,
  booleanAt,
  isNull,
  itemsAt,
  type MapNode,
  type Node,
  numberAt,
  type Scalar,
  scalarAt,
} from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { listed } from '../../../model/prose.ts';
import { concatAll, partsOf, unknown, type Value } from '../../../model/value.ts';
import { credited, displacing } from '../core/edit.ts';
import { editPath, lookUp, type PathEdit, splitFieldPath } from '../core/field-path.ts';
import type { Level } from '../core/level.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { addTo, allIds, type Id, type Resource, rawAt, titleOf } from '../core/resources.ts';
import { fail, failAsAbsent, type Step } from '../core/run.ts';
import { type BuiltScalar, checkLength, copiedFrom, freshString, inPlaceOf, tagOf, typed } from '../core/scalars.ts';
import { idTest, labelTest, namesAnId, namesLabels, onlyName } from '../core/select.ts';
import { REPLACEMENT, scalarsAt } from '../load/kustomization.ts';
import { readSettings } from '../load/load.ts';
import { editEmbedded } from './embedded.ts';

const hitsLongerNames = defineRule(
  'replacement-hits-longer-names',
  'warning',
  '`[name=X]` in the target of a replacement also writes to names that contain X.',
  'Anchor the name, as in `[name=^X$]`.',
);

const keepsTargetType = kustomizeReleases.change(
  '4.5.3',
  'A replacement keeps the type of its target. Before, the target took the type of the source.',
);
const absentSourceFails = kustomizeReleases.change('4.4.0', 'A replacement whose source field is absent fails.');
const selectsByLabel = kustomizeReleases.change('4.4.1', 'select and reject in a replacement obey label selectors.');
const patternsInPaths = kustomizeReleases.change(
  '4.5.3',
  'In a replacement’s target, * is every item and [name=X] is a regular expression. Before, X was matched exactly.',
);
const listsInFiles = kustomizeReleases.change('4.5.3', 'A file of replacements may hold a list.');
const absentTargetFails = kustomizeReleases.change(
  '5.0.0',
  'A replacement whose target field is absent fails. Before, it was skipped.',
);
const rejectsAnyId = kustomizeReleases.change(
  '5.2.0',
  'reject in a replacement excludes an object by any name that it ever had.',
);
const patternsInSelect = kustomizeReleases.change(
  '5.8.0',
  'select and reject in a replacement are regular expressions, and a target path may go on into YAML or JSON in a string.',
);

const WINS =
  'A replacement runs after the patches of its kustomization, and overwrites each field that its paths reach.';

function split(value: Value, delimiter: string): Value[] {
  const pieces: Value[][] = [[]];
  for (const part of partsOf(value)) {
    const [first = '', ...rest] = typeof part === 'string' ? part.split(delimiter) : [[part]];
    pieces.at(-1)?.push(first);
    for (const piece of rest) pieces.push([piece]);
  }
  return pieces.map(concatAll);
}

/** Null where an old release finds no such field, and so skips the replacement. */
function sourceValue({ gathered }: Level, step: Step, source: Node): Node | null {
  const isSelected = idTest(step.run, source, false);
  const [object, second] = gathered.resources.find(rawAt(source, 'name'), (resource) =>
    allIds(resource).some(isSelected),
  );
  if (!object) failAsAbsent(source, 'The source of this replacement selects no object.');
  if (second) fail(source, `This source selects both ${titleOf(object.id)} and ${titleOf(second.id)}.`);
  const path = rawAt(source, 'fieldPath') || 'metadata.name';
  const blame = at(source, 'fieldPath') ?? source;
  const steps = splitFieldPath(path);
  const found = lookUp(object.node, steps, blame);
  if (!found && !absentSourceFails.in(step.run.settings)) return null;
  if (
    !found ||
    isNull(found) ||
    (found.type === 'map' ? found.entries.size : found.type === 'list' && found.items.length) === 0
  ) {
    failAsAbsent(blame, `${titleOf(object.id)} has no ${path}.`);
  }
  const value = copiedFrom(step, object.id.kind, steps[0], found);
  const delimiter = rawAt(source, 'options', 'delimiter');
  if (!delimiter) return value;
  if (value.type !== 'scalar') fail(blame, 'A delimiter works only on a plain value.');
  const index = numberAt(source, 'options', 'index') ?? 0;
  const text = value.text.split(delimiter)[index];
  if (text === undefined && !value.parts) fail(at(source, 'options'), `The value has no part ${index}.`);
  const parts = value.parts && unknown(`part ${index} of ${path}`);
  const piece: BuiltScalar = { ...value, text: text ?? '', value: text ?? '', tag: tagOf(value), parts };
  return piece;
}

/** Puts a value in place of one part of the old text, or before or after it. */
function spliced(old: Scalar | undefined, value: Scalar, delimiter: string, index: number): Scalar {
  const join = (whole: Value, part: Value): Value => {
    const pieces = split(whole, delimiter);
    pieces.splice(Math.max(0, index), index < 0 ? 0 : 1, part);
    return concatAll(pieces.flatMap((piece) => [delimiter, piece]).slice(1));
  };
  const oldText = old?.text ?? '';
  const parts = (old?.parts || value.parts) && join(old?.parts ?? oldText, value.parts ?? value.text);
  const text = join(oldText, value.text) as string;
  return { ...value, text, parts: typeof parts === 'string' ? undefined : parts, secret: value.secret || old?.secret };
}

function overwritten(step: Step, old: Node | undefined, source: Node, path: Scalar, options?: Node): Node {
  const { run } = step;
  const delimiter = rawAt(options, 'delimiter');
  if (delimiter && (old ?? source).type !== 'scalar') fail(path, 'A delimiter works only on a plain value.');
  const keepsType = keepsTargetType.in(run.settings);
  let value = credited(step, source, splitFieldPath(path.text).length);
  if (value.type !== 'scalar' && (delimiter || (keepsType && old?.type === 'scalar')))
    value = { ...stringNode('', value), writer: step.writer };
  if (value.type === 'scalar') {
    const target = old?.type === 'scalar' ? old : undefined;
    if (delimiter) run.spend(2 * (target?.text.length ?? 0));
    if (delimiter) value = checkLength(run, spliced(target, value, delimiter, numberAt(options, 'index') ?? 0));
    if (!keepsType || (old && !target))
      value = typed(run, value, source.type === 'scalar' ? tagOf(source) : 'string', path);
    else value = typed(run, { ...value, style: target?.style ?? 'plain' }, target ? tagOf(target) : 'any', path);
  }
  const next = old && !isNull(old) ? displacing(step, old, value, path) : value;
  return old?.type === 'scalar' && next.type === 'scalar' ? inPlaceOf(run, old, next) : next;
}

function noteLongerNames({ run }: Step, path: Scalar, hits: Map<string, Set<string>>, create: boolean): void {
  for (const [pattern, names] of hits) {
    const others = [...names].filter((name) => name !== pattern);
    if (others.length === 0 || !/^[\w-]+$/.test(pattern)) continue;
    const mayAnchor = names.has(pattern) && !create;
    run.findings.push(
      hitsLongerNames({
        at: headOriginOf(path),
        summary: `This replacement also writes to ${listed(others)}: ${pattern} is a regular expression, and matches every name that contains it.`,
        remedy: `Write ^${pattern}$.`,
        variable: path.text.includes(`env.[name=${pattern}]`) ? others[0] : undefined,
        fixes: [
          mayAnchor
            ? fixOf(`Match only ${pattern}`, ...replaceInside(path, `=${pattern}]`, `=^${pattern}$]`))
            : undefined,
        ],
      }),
    );
  }
}

function writePath(step: Step, object: Resource, path: Scalar, value: Node, options: Node | undefined): MapNode {
  const { settings } = step.run;
  const create = booleanAt(options, 'create') === true;
  const steps = splitFieldPath(path.text);
  const isPattern = patternsInPaths.in(settings) && (!create || absentTargetFails.in(settings));
  if (!isPattern && steps.includes('*')) fail(path, `kustomize ${settings.kustomize} does not take * here.`);
  const hits = new Map<string, Set<string>>();
  let entered = 0;
  const edit: PathEdit = {
    step,
    at: path,
    create,
    isPattern,
    needsList: !absentTargetFails.in(settings),
    write: (old) => overwritten(step, old, value, path, options),
    onMatch: (pattern, name) => addTo(hits, pattern, name),
  };
  const enter = (field: Scalar, rest: readonly string[]): Node => {
    const text = editEmbedded(field, rest, { ...edit, write: (old) => overwritten(step, old, value, path) });
    const copied = value.type === 'scalar' ? value : undefined;
    const parts = (field.parts || copied?.parts) && unknown('text with a part that is not known');
    const next = { ...field, text, value: text, parts, secret: field.secret || copied?.secret, writer: step.writer };
    entered += 1;
    return displacing(step, field, checkLength(step.run, next), path);
  };
  const { node, count } = editPath(object.node, steps, patternsInSelect.in(settings) ? { ...edit, enter } : edit);
  if (count + entered === 0 && absentTargetFails.in(settings)) {
    failAsAbsent(path, `${titleOf(object.id)} has no ${path.text}.`, {
      remedy: 'Add the field, or set create: true in the target’s options.',
      realError: 'unable to find field in replacement target',
    });
  }
  noteLongerNames(step, path, hits, create);
  return node.type === 'map' ? node : fail(path, 'This leaves no object.');
}

function selectedBy({ run, gathered }: Level, target: Node): Resource[] {
  const select = at(target, 'select');
  if (!select) fail(target, 'A target needs select.');
  const byPattern = patternsInSelect.in(run.settings);
  const obeysLabels = selectsByLabel.in(run.settings);
  const rejects = itemsAt(target, 'reject');
  const isSelected = idTest(run, select, byPattern);
  const idRejects = rejects
    .filter((each) => !obeysLabels || namesAnId(each))
    .map((each) => idTest(run, each, byPattern));
  const isRejected = (id: Id): boolean => idRejects.some((test) => test(id));
  const [hasLabels, labelRejects] = [labelTest(select), rejects.filter(namesLabels).map(labelTest)];
  return gathered.resources.find(onlyName(select), (resource) => {
    // A pattern is tried on the namespace as it is written, so default misses an object that names none.
    const written = { ...resource.id, namespace: rawAt(resource.node, 'metadata', 'namespace') };
    const ids = byPattern ? [written, ...resource.earlier] : allIds(resource);
    if (obeysLabels && (!hasLabels(resource) || labelRejects.some((test) => test(resource)))) return false;
    if (!rejectsAnyId.in(run.settings)) return ids.some((id) => isSelected(id) && !isRejected(id));
    return ids.some(isSelected) && !ids.some(isRejected);
  });
}

function applyReplacement(level: Level, item: Node): void {
  const { run, folder, gathered } = level;
  const [source, literal] = [at(item, 'source'), scalarAt(item, 'sourceValue')];
  if (!source === !literal || !at(item, 'targets')) fail(item, 'A replacement needs one source, and targets.');
  const step = run.step(folder, item, 'replacement', undefined, WINS);
  const read = source
    ? run.attempt(() => sourceValue(level, step, source))
    : literal && freshString(literal.text, literal);
  if (read === null) return;
  const value = read ?? stringNode(unknown('value from the missing part of the build'), source);
  for (const target of itemsAt(item, 'targets')) {
    const paths = scalarsAt(target, 'fieldPaths');
    for (const object of selectedBy(level, target)) {
      for (const path of paths.length > 0 ? paths : [stringNode('metadata.name', target)]) {
        run.attempt(() =>
          gathered.resources.update(object, writePath(step, object, path, value, at(target, 'options'))),
        );
      }
    }
  }
}

/** The items of `replacements`, each of which is one or names a file of them. */
export function applyReplacements(level: Level, items: readonly Node[]): void {
  const { run, folder } = level;
  for (const item of items) {
    const path = rawAt(item, 'path') ? scalarAt(item, 'path') : undefined;
    if (path && (at(item, 'source') || at(item, 'targets')))
      fail(item, 'A replacement is a path or is written here, not both.');
    const file = path && run.file(folder, path);
    const read = file
      ? readSettings(run, file, (root) =>
          root.type === 'list' && listsInFiles.in(run.settings) ? [REPLACEMENT] : REPLACEMENT,
        )
      : path
        ? undefined
        : item;
    for (const each of read?.type === 'list' ? read.items : read ? [read] : []) applyReplacement(level, each);
  }
}
