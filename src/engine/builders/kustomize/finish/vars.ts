import { stringNode } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import { at, isNull, type Node, type Scalar } from '../../../model/node.ts';
import { headOriginOf, originOf, placeText } from '../../../model/origin.ts';
import { concatAll, partsOf, unknown, type Value } from '../../../model/value.ts';
import { displacing, mapChildren } from '../core/edit.ts';
import { lookUp, splitFieldPath } from '../core/field-path.ts';
import { editFields, gvkAt, specsFor } from '../core/field-specs.ts';
import type { Level, Var } from '../core/level.ts';
import { mergedSources } from '../core/releases.ts';
import { gvkOf, makeId, rawAt, titleOf } from '../core/resources.ts';
import { fail, failAsAbsent, type Step } from '../core/run.ts';
import { type BuiltScalar, checkLength, copiedFrom, inPlaceOf, isText, tagOf, typed } from '../core/scalars.ts';

const eatenEscape = defineRule(
  'vars-eat-dollar',
  'warning',
  'A build that has vars turns `$$` into `$`, before the kubelet does so again.',
  'Double each `$` once more, or use replacements in place of vars.',
);

export function addVar(vars: Map<string, Var>, added: Var): void {
  const earlier = vars.get(added.name);
  if (earlier) {
    const where =
      earlier.item === added.item
        ? 'this kustomization is included twice'
        : `see ${placeText(headOriginOf(earlier.item))}`;
    fail(added.item, `The var ${added.name} is declared twice: ${where}.`, { remedy: 'Use a replacement.' });
  }
  vars.set(added.name, added);
}

/** Ties an item of `vars` to its object. The value is read only at the very end. */
export function declareVar({ folder, gathered }: Level, item: Node): void {
  const reference = at(item, 'objref') ?? item;
  const namespace = rawAt(reference, 'namespace');
  const id = makeId(
    rawAt(reference, 'apiVersion') ? gvkOf(reference) : gvkAt(reference),
    rawAt(reference, 'name'),
    namespace,
  );
  const [object, second] = gathered.resources.withId(id, !namespace);
  if (second) fail(reference, `More than one object is or was ${titleOf(id)}.`, { remedy: 'Add its namespace.' });
  addVar(gathered.vars, { name: rawAt(item, 'name'), item, folder, object });
}

const WINS = 'kustomize replaces vars last of all, once names have their prefixes and hashes.';

interface Reading {
  readonly step: Step;
  /** Undefined for a map or a list, which kustomize does not substitute. */
  readonly value: Scalar | undefined;
}

function read({ run, gathered }: Level, { name, item, folder, object }: Var): Reading {
  const step = run.step(folder, item, 'var', name, WINS);
  const found = run.attempt(() => {
    if (!object || !gathered.resources.all.has(object)) {
      failAsAbsent(at(item, 'objref') ?? item, `The var ${name} names no object of the build.`, {
        remedy: 'Its objref needs the object’s apiVersion, kind and name.',
      });
    }
    const path = rawAt(item, 'fieldref', 'fieldPath') || 'metadata.name';
    const blame = at(item, 'fieldref', 'fieldPath') ?? item;
    const steps = splitFieldPath(path).flatMap((each) => /^(.*)\[(\d+)\]$/.exec(each)?.slice(1) ?? [each]);
    const field = lookUp(object.node, steps, blame) ?? failAsAbsent(blame, `${titleOf(object.id)} has no ${path}.`);
    if (!mergedSources.in(run.settings) && (field.type !== 'scalar' || tagOf(field) !== 'string')) {
      fail(blame, `Before ${mergedSources.from} a var must be a string.`);
    }
    return copiedFrom(step, object.id.kind, steps[0], field);
  });
  const value = found ?? { ...stringNode(unknown(`var ${name}`), item), writer: step.writer };
  return { step, value: value.type === 'scalar' ? value : undefined };
}

/** Left to right and once: `$$` becomes `$`, and `$(NAME)` becomes what `meaning` gives. */
function expand(text: string, meaning: (name: string) => Value | undefined): Value {
  const pieces: Value[] = [];
  const lastClose = text.lastIndexOf(')');
  let copied = 0;
  for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', at + 1)) {
    const close = text[at + 1] === '(' && at < lastClose ? text.indexOf(')', at) : at + 1;
    const value = text[at + 1] === '$' ? '$' : close > at + 1 ? meaning(text.slice(at + 2, close)) : undefined;
    if (value !== undefined) {
      pieces.push(text.slice(copied, at), value);
      copied = close + 1;
    }
    at = close;
  }
  return concatAll([...pieces, text.slice(copied)]);
}

/** A number or boolean as Go prints it, and anything else as it is written. */
const printed = (value: Scalar): string =>
  /integer|float|boolean/.test(tagOf(value)) && typeof value.value !== 'string' ? String(value.value) : value.text;

function substitute({ run }: Level, field: BuiltScalar, readings: ReadonlyMap<string, Reading>): Node {
  if (!isText(field)) return field;
  if (!field.text.includes('$'))
    return field.tag === 'any' ? inPlaceOf(run, field, typed(run, field, 'string')) : field;
  const used = new Map<string, Reading>();
  const meaning = (name: string): string | undefined => {
    const reading = readings.get(name);
    if (!reading?.value) return undefined;
    used.set(name, reading);
    run.spend(reading.value.text.length >> 3);
    return printed(reading.value);
  };
  const text = expand(field.text, meaning) as string;
  if (text === field.text && used.size === 0) return field;
  const withParts = (part: Value[number]): Value =>
    typeof part === 'string' ? expand(part, (name) => readings.get(name)?.value?.parts ?? meaning(name)) : [part];
  const parts = concatAll(partsOf(field.parts ?? field.text).map(withParts));
  if (/\$\$[$(]/.test(field.text) && !field.secret) {
    const summary =
      'The build has vars, so kustomize turns $$ into $ here, and the kubelet reads what is left as its own syntax.';
    run.findings.push(
      eatenEscape({ at: originOf(field), summary, remedy: 'Double each $ once more, or use replacements.' }),
    );
  }
  const [[name, first] = []] = used;
  const whole = field.text === `$(${name})` ? first?.value : undefined;
  const tag = whole && /integer|float|boolean/.test(tagOf(whole)) ? tagOf(whole) : 'string';
  const changed: BuiltScalar = {
    ...(whole ?? field),
    text,
    style: 'plain',
    parts: typeof parts === 'string' ? undefined : parts,
    secret: field.secret || [...used.values()].some(({ value }) => value?.secret) || undefined,
    vars: [...(field.vars ?? []), ...used.keys()],
  };
  const value = typed(run, checkLength(run, changed), tag, field);
  if (!first) return inPlaceOf(run, field, value);
  const { step } = first;
  return inPlaceOf(
    run,
    field,
    displacing(step, field, { ...value, writer: step.writer }, field, `replaces $(${name}) in this text`),
  );
}

/** Replaces vars in the fields that `varReference` lists. Without any var, kustomize leaves even `$$` alone. */
export function replaceVars(level: Level): void {
  const { run, kustomization, gathered } = level;
  if (gathered.vars.size === 0) return;
  const readings = new Map([...gathered.vars].map(([name, each]) => [name, read(level, each)]));
  const step = run.quietStep(kustomization);
  const inText = (node: Node): Node => (node.type === 'scalar' ? substitute(level, node, readings) : node);
  const inField = (field: Node): Node => {
    const members =
      field.type === 'list'
        ? field.items
        : mergedSources.in(run.settings)
          ? []
          : field.type === 'map'
            ? [...field.entries.values()]
            : isNull(field)
              ? []
              : [field];
    const other = members.find((item) => item.type !== 'scalar' || !isText(item));
    if (other) fail(other, 'The build has vars, so this must be a string.', { remedy: 'Quote it.' });
    return field.type === 'scalar' ? inText(field) : mapChildren(field, inText);
  };
  for (const resource of gathered.resources.all) {
    for (const spec of specsFor(gathered.fields.varReference, resource.id)) {
      gathered.resources.update(
        resource,
        editFields(step, resource.node, spec, (field) => field && inField(field)),
      );
    }
  }
}
