import { deleteEntry, fixOf } from '../../../fixes/edits.ts';
import { mapNode, stringNode } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import {
  at,
  booleanAt,
  contentOf,
  itemsAt,
  type MapNode,
  mapAt,
  type Node,
  type Scalar,
  textAt,
} from '../../../model/node.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { listed } from '../../../model/prose.ts';
import { unknown, valueText } from '../../../model/value.ts';
import type { Assignments, InlineValues } from '../../chart-renderer.ts';
import { assign, BadAssignment } from '../../helm/values/assign.ts';
import { mergeValues } from '../../helm/values/merge.ts';
import { embeddedValues } from '../charts/embedded-values.ts';
import { lacksOf } from '../cluster-data.ts';
import type { Step } from '../step.ts';
import { followReference, optionalSkipped } from './references.ts';
import { fluxReleases } from './releases.ts';

const targetPathLoses = defineRule(
  'flux-target-path-loses',
  'warning',
  'A `targetPath` entry is ignored, because `spec.values` sets the same key.',
  'Delete the key from `spec.values`.',
);

const hasLiteral = fluxReleases.change('2.9.0', 'literal: true takes the text for a targetPath as it is.');

/** The text that an entry of `valuesFrom` reads, or nothing where it is skipped. */
function textOfEntry(step: Step, entry: Node): { scalar: Scalar; source: string; key: string } | undefined {
  const key = textAt(entry, 'valuesKey') ?? 'values.yaml';
  const [kind = '', name] = [textAt(entry, 'kind'), textAt(entry, 'name')];
  const realError = `could not resolve ${kind} chart values reference '${step.subject.namespace}/${name}' with key '${key}'`;
  const { source, data, isOptional, isOpen } = followReference(
    step,
    entry,
    `${realError}: ${kind.toLowerCase()}s "${name}" not found`,
  );
  const scalar = data?.keys.get(key);
  const lacks = scalar ? lacksOf(data, key) : [];
  if (lacks.length > 0) {
    step.doubt(entry, `${step.who} takes values from ${source}, which ${listed(lacks)} may change.`);
    step.outcome.missing.push(...lacks);
  }
  if (scalar) return { scalar, source, key };
  if (isOpen)
    return {
      scalar: { ...stringNode(unknown(`key ${key} of ${source}`), entry), secret: kind === 'Secret' },
      source,
      key,
    };
  if (!data) return undefined;
  const place = at(entry, 'valuesKey') ?? entry;
  const cause = `${source} has no key ${key}.`;
  const remedy = data.keys.size > 0 ? `Set valuesKey to one of its keys: ${listed([...data.keys.keys()])}.` : undefined;
  if (isOptional)
    step.say(
      optionalSkipped({ at: headOriginOf(place), summary: `This optional entry does nothing. ${cause}`, remedy }),
    );
  else step.stop(step.failure(place, cause, { remedy, realError: `${realError}: key not found` }));
  return undefined;
}

function assignmentOf(step: Step, entry: Node, path: string, scalar: Scalar): Pick<Assignments, 'flag' | 'text'> {
  const text = valueText(contentOf(scalar));
  if (scalar.parts || (booleanAt(entry, 'literal') && hasLiteral.in(step.context.settings)))
    return { flag: '--set-string', text: `${path}=${text.replace(/[\\,[\]{}]/g, '\\$&')}` };
  const isQuoted = /^['"]/.test(text) && text.endsWith(text.charAt(0));
  if (!isQuoted) return { flag: '--set', text: `${path}=${text}` };
  const end = [...text].findLastIndex((character) => character !== "'" && character !== '"');
  return {
    flag: '--set-string',
    text: `${path}=${[...text]
      .slice(0, end + 1)
      .join('')
      .replace(/^['"]+/, '')}`,
  };
}

/**
 * Flux merges `values` in before a `targetPath` is set. That copies the maps which both sides have, and shares the rest,
 * so an assignment into a shared map or list edits `values` itself. This gives `values` after that.
 */
function writtenThrough(values: MapNode, before: Node | undefined, after: Node | undefined): MapNode {
  const entries = Array.from(values.entries, ([key, own]): [string, Node] => {
    const [earlier, later] = [mapAt(before)?.entries.get(key), mapAt(after)?.entries.get(key)];
    if (own.type === 'map' && earlier?.type === 'map') return [key, writtenThrough(own, earlier, later)];
    if (own.type === 'scalar' || later?.type !== own.type || later.source !== own.source || later.start !== own.start)
      return [key, own];
    // A list that grows is a new one.
    return [key, itemsAt(later).length === itemsAt(own).length && !isUnchanged(own, later) ? later : own];
  });
  return entries.every(([key, child]) => values.entries.get(key) === child)
    ? values
    : { ...values, entries: new Map(entries) };
}

/** Merging gives a node a longer history, and leaves its children as they are. */
const isUnchanged = (own: Node, later: Node): boolean =>
  own.type === 'map' ? later.type === 'map' && own.entries === later.entries : itemsAt(own) === itemsAt(later);

function noteLoser(step: Step, entry: Node, path: string, values: MapNode): void {
  const steps = path.split(/(?<!\\)\./).map((each) => each.replace(/\[.*|\\/g, ''));
  const inline = steps.reduce<Node | undefined>(
    (node, key) => (node?.type === 'map' ? node.entries.get(key) : undefined),
    values,
  );
  if (!inline) return;
  step.say(
    targetPathLoses({
      at: headOriginOf(at(entry, 'targetPath')),
      summary: `This targetPath is ignored: the inline value at ${placeText(headOriginOf(inline))} wins, since Flux merges spec.values in last.`,
      remedy: 'Delete the inline value.',
      variable: /env/i.test(steps.at(-2) ?? '') ? steps.at(-1) : undefined,
      fixes: [
        inline.derivation || inline.type !== 'scalar'
          ? undefined
          : fixOf('Delete the inline value', deleteEntry(inline)),
      ],
    }),
  );
}

/** The layers of a HelmRelease's values, weakest first, in an order that gives what Flux's merging does. */
export function valuesLayers(step: Step): (InlineValues | Assignments)[] {
  const written = mapAt(step.spec, 'values');
  const below: (InlineValues | Assignments)[] = [];
  const above: Assignments[] = [];
  let [result, values] = [mapNode([]), written ?? mapNode([])];
  for (const entry of itemsAt(step.spec, 'valuesFrom')) {
    const found = textOfEntry(step, entry);
    if (!found) continue;
    const { scalar, source, key } = found;
    const path = textAt(entry, 'targetPath');
    if (!path) {
      const own = embeddedValues(step, scalar, `${key} of ${source}`, entry);
      if (own) below.push({ kind: 'inline', title: source, detail: key, values: own });
      if (own) result = mergeValues(result, own);
      continue;
    }
    const layer: Assignments = {
      kind: 'flag',
      title: source,
      detail: `targetPath ${path}`,
      from: scalar,
      ...assignmentOf(step, entry, path, scalar),
    };
    const before = result;
    try {
      result = assign(mergeValues(before, values), layer);
    } catch (error) {
      if (!(error instanceof BadAssignment)) throw error;
      const cause = error.lacksValue
        ? 'a comma in it starts another assignment, which has no value'
        : `that fails: ${error.message}`;
      const remedy = error.lacksValue
        ? 'Set literal: true on this entry (from Flux 2.9), or write each comma as \\,.'
        : undefined;
      step.fail(at(entry, 'targetPath'), `The key ${key} of ${source} is read like --set ${path}=…, and ${cause}.`, {
        remedy,
      });
    }
    const edited = writtenThrough(values, before, result);
    if (edited === values && written) noteLoser(step, entry, path, written);
    (edited === values ? below : above).push(layer);
    values = edited;
  }
  const inline: InlineValues[] = written
    ? [{ kind: 'inline', title: step.who, detail: 'values', values: written }]
    : [];
  return [...below, ...inline, ...above];
}
