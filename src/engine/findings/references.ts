import { nearMiss } from '../api-server/decode.ts';
import { fixOf, LONGEST_LIST_TO_EDIT, moveAbove, replaceInside } from '../fixes/edits.ts';
import type { ContainerContext } from '../kubelet/context.ts';
import { entryFrom, whyNoLink } from '../kubelet/meaning.ts';
import { asEnvEntry } from '../model/env-entry.ts';
import { defineRule, type Finding, type Fix } from '../model/finding.ts';
import { flatMap } from '../model/lists.ts';
import { at, itemsAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf, placeText } from '../model/origin.ts';
import { hasUnknownController } from '../model/pod.ts';
import { sameValue } from '../model/value.ts';
import type { ExpansionStep } from '../report.ts';
import { distinctSteps, type Text } from './texts.ts';

const forwardReference = defineRule(
  'forward-reference',
  'warning',
  'A `$(VAR)` stands above the entry that defines it, and stays as written.',
  'Move the entry that defines the variable above the one that uses it.',
);
const undefinedReference = defineRule(
  'undefined-reference',
  'warning',
  'Nothing defines a `$(VAR)`, so it stays as written.',
  'Correct the name, or define it above the reference. Write `$$(VAR)` where the text is meant for a shell.',
);
const earlierValue = defineRule(
  'reference-to-earlier-value',
  'info',
  'A `$(VAR)` gets a value that a later entry replaces.',
  'For the final value, put the reference below the entry that sets it.',
);

const MOST_NAMES_TO_COMPARE = 500;

/** Moves an entry above its user, together with the entries between them that it needs in turn. */
function moveUp(context: ContainerContext, name: string, later: Node, user: Node): Fix | undefined {
  const entries = itemsAt(context.spec, 'env');
  if (entries.length > LONGEST_LIST_TO_EDIT) return undefined;
  const needed = new Set([name]);
  const moved: Node[] = [];
  for (const entry of entries.slice(entries.indexOf(user), entries.indexOf(later) + 1).reverse()) {
    if (!needed.has(textAt(entry, 'name') ?? '')) continue;
    if (entry === user) return undefined;
    moved.unshift(entry);
    for (const [, inner = ''] of (textAt(entry, 'value') ?? '').matchAll(/\$\(([^)$]*)\)/g)) needed.add(inner);
  }
  return fixOf(`Move ${name} above ${textAt(user, 'name')}`, ...moved.flatMap((entry) => moveAbove(entry, user)));
}

/** Why `later` stands below `entry` where a system, and not the order in a file, put it there. */
function systemOrder(
  context: ContainerContext,
  entry: Node,
  later: Node,
): { cause: string; remedy: string } | undefined {
  const { label, holder } = asEnvEntry(later) ?? {};
  if ((later.writer?.layer ?? label) === undefined) return undefined;
  const [subject, name] = [entry, later].map((each) => textAt(each, 'name'));
  if (later.writer !== entry.writer) {
    return {
      cause: `is injected below this line by ${later.writer?.title ?? 'a controller'}`,
      remedy: `Define ${name} yourself above ${subject}${context.pod.workload.system ? '' : ', or use it in args'}.`,
    };
  }
  const remedy = 'Write the value out.';
  if (holder) return { cause: `comes later, as the keys of ${label} are sorted by name`, remedy };
  return entry.replaces && { cause: `comes later, as ${subject} takes the place of the entry it replaces`, remedy };
}

function forwardFinding(context: ContainerContext, text: Text, step: ExpansionStep, entry: Node, later: Node): Finding {
  const { node, subject, variable } = text;
  const name = step.name ?? '';
  const imposed = systemOrder(context, entry, later);
  const cause = imposed?.cause ?? `is defined later, at ${placeText(step.from)}`;
  const caveat = step.outcome === 'unknown' ? ', unless an object that is not provided has that key' : '';
  return forwardReference({
    at: headOriginOf(node),
    summary: `${subject} keeps ${step.text} as written${caveat}: ${name} ${cause}, and a reference sees only what comes before it.`,
    remedy: imposed?.remedy ?? `Move ${name} above ${subject}.`,
    variable,
    fixes: [imposed ? undefined : moveUp(context, name, later, entry)],
  });
}

function remedyForUndefined(context: ContainerContext, { variable, isSecret }: Text, name: string): string {
  if (whyNoLink(context, name)) return 'Use the Service’s DNS name.';
  if (name === variable) return 'Write out the whole value: a reference cannot read what the image sets.';
  if (name === 'HOSTNAME') return 'Refer to an env entry with a fieldRef to metadata.name.';
  return `Define ${isSecret ? 'it' : name} in env, or write $$( to keep the text on purpose.`;
}

function undefinedFinding(
  context: ContainerContext,
  text: Text,
  { name = '', reason, text: written }: ExpansionStep,
): Finding[] {
  const { node, subject, variable, isScript, isSecret } = text;
  // An image's entrypoint may hand its arguments to a shell, for which `$(date)` is a command.
  const mayBeCommand = isScript || (!variable && !at(context.spec, 'command'));
  const looksLikeName = mayBeCommand ? /^[A-Z_][A-Z0-9_]*$/.test(name) : /^ ?[A-Za-z_][-.\w]* ?$/.test(name);
  if (!looksLikeName || (name === 'PATH' && variable === 'PATH')) return [];
  const names = context.defined.byName.size > MOST_NAMES_TO_COMPARE ? [] : [...context.defined.byName.keys()];
  const meant = nearMiss(
    name.trim(),
    names.filter((each) => each !== variable && each !== name && context.defined.current(each)),
  );
  const mayBeAdded = !meant && hasUnknownController(context.pod.workload);
  const caveat = mayBeAdded ? ` That holds unless the controller of ${context.pod.workload.owner.kind} adds it.` : '';
  return [
    undefinedReference({
      severity: mayBeAdded ? 'info' : undefined,
      at: headOriginOf(node),
      summary: isSecret
        ? `${subject} keeps a $(…) as written, as nothing defines that name.`
        : `${subject} keeps ${written} as written. ${reason}${caveat}`,
      remedy: meant ? `Did you mean $(${meant})?` : remedyForUndefined(context, text, name),
      variable,
      fixes: [meant ? fixOf(`Refer to ${meant}`, ...replaceInside(node, written, `$(${meant})`)) : undefined],
    }),
  ];
}

function earlierValueFinding(
  context: ContainerContext,
  { node, subject, variable }: Text,
  { name = '', value }: ExpansionStep,
): Finding[] {
  const final = context.defined.current(name);
  if (!variable || name === variable || !final || sameValue(final.value, value)) return [];
  const summary = `${subject} gets the value that ${name} has at this line, not the one that ${placeText(final.via) || 'a later entry'} gives it.`;
  return [
    earlierValue({
      at: headOriginOf(node),
      summary,
      remedy: `For the final value, put ${subject} below that entry.`,
      variable,
    }),
  ];
}

/** References that do not give what their writer will have expected. */
export function referenceFindings(context: ContainerContext, text: Text): Finding[] {
  return flatMap(distinctSteps(text), (step) => {
    const { name } = step;
    if (name === undefined) return [];
    if (step.outcome === 'expanded') return earlierValueFinding(context, text, step);
    const later = text.entry && entryFrom(context, text.entry, name);
    if (text.entry && later && later !== text.entry) return [forwardFinding(context, text, step, text.entry, later)];
    return step.outcome === 'literal' ? undefinedFinding(context, text, step) : [];
  });
}
