import { fixOf, replaceInside } from '../../../fixes/edits.ts';
import { defineRule, type Finding, type Fix } from '../../../model/finding.ts';
import { type MapNode, type Node, type Scalar, textAt, textOf } from '../../../model/node.ts';
import { type Origin, originIn, originOf, placeText } from '../../../model/origin.ts';
import { listed } from '../../../model/prose.ts';
import { type Value, valueText } from '../../../model/value.ts';
import type { BadSubstitution } from './envsubst-syntax.ts';
import type { Strictness } from './strictness.ts';

const variableUnset = defineRule(
  'flux-variable-unset',
  'error',
  'A `${VAR}` has no value and no default: Flux fails from 2.9, and empties it before.',
  'Set it in `postBuild`, give it a default as in `${VAR:=x}`, or write `$${VAR}` if it is meant for the program.',
);
const badSubstitution = defineRule(
  'flux-bad-substitution',
  'error',
  'Flux cannot substitute in an object, or read the result.',
  'Write `$${` for a literal `${`, or annotate the object with `kustomize.toolkit.fluxcd.io/substitute: disabled`.',
);
const quotesDropped = defineRule(
  'flux-quotes-dropped',
  'warning',
  'Flux drops the quotes round a `${VAR}`, so a number or a boolean stands where text belongs.',
  'Put the quotes inside the variable’s value, as in `\'"8080"\'`.',
);
const valueChanged = defineRule(
  'flux-value-changed',
  'warning',
  'A substituted value is read as YAML, and arrives as another.',
  'Put quotes inside the variable’s value, so that YAML reads it as text.',
);
const dollarsHalved = defineRule(
  'flux-dollars-halved',
  'warning',
  'Flux turns a `$$` into `$`.',
  'Double each `$` once more, or annotate the object with `kustomize.toolkit.fluxcd.io/substitute: disabled`.',
);

/** A string of an object in which a Kustomization substitutes. */
export interface Site {
  /** `Kustomization apps`. */
  readonly who: string;
  readonly object: MapNode;
  readonly scalar: Scalar;
  /** The keys that lead to it. */
  readonly path: readonly string[];
  readonly parent: Node;
}

type Used = ReadonlyMap<string, Scalar>;

const NEEDS_TEXT =
  /(?:^|\.)(?:env\.(?:name|value)|args|command)$|^(?:data|stringData)\.|(?:^|\.)metadata\.(?:labels|annotations)\./;

const isInValues = ({ path }: Site): boolean => path[0] === 'spec' && path[1] === 'values';

/** The variable that the string may be the value of. */
function variableOf(site: Site): string | undefined {
  const { path, parent } = site;
  if (path.at(-1) === 'value') return textAt(parent, 'name');
  const isKey = /^(?:data|stringData)$/.test(path[0] ?? '') || (isInValues(site) && /env/i.test(path.at(-2) ?? ''));
  return isKey && parent.type === 'map' ? path.at(-1) : undefined;
}

/** The very line, in a string of many. */
function placeOfText({ scalar }: Site, search: RegExp): Origin | undefined {
  const { source, start, end } = scalar;
  const found = source && search.exec(source.text.slice(start, end));
  return found ? originIn(source, start + found.index, start + found.index + found[0].length) : originOf(scalar);
}

/** A name that stands in a secret value is a part of it. */
const isHidden = ({ object, scalar }: Site): boolean => scalar.secret === true || textAt(object, 'kind') === 'Secret';

const escaping = ({ scalar }: Site, search: RegExp, title: string): Fix | undefined =>
  scalar.derivation
    ? undefined
    : fixOf(title, ...replaceInside(scalar, new RegExp(search, 'gu'), (found) => `$${found}`));

export function unsetFinding(site: Site, name: string, { isStrict, why }: Strictness): Finding {
  const search = new RegExp(String.raw`(?<!\$)\$\{#?${name}(?![\p{L}\p{Nd}_])\}?`, 'u');
  const shown = isHidden(site) && !/^[A-Z][A-Z\d_]*$/.test(name) ? '…' : name;
  const effect = isStrict ? 'so it fails and applies nothing' : 'so the reference becomes empty';
  const kubelet = site.path.at(-2) === 'env' ? ` For another variable of the container, write $(${shown}).` : '';
  return variableUnset({
    at: placeOfText(site, search),
    severity: isStrict ? 'error' : 'warning',
    summary: `Flux takes \${${shown}} as its own, and ${site.who} has no such variable, ${effect}. ${why}`,
    remedy: `Set it in postBuild or, if it is meant for the program, write $\${${shown}}.${kubelet}`,
    realError: isStrict ? `variable not set (strict mode): "${shown}"` : undefined,
    variable: variableOf(site),
    fixes: [escaping(site, search, `Write $\${${shown}}`)],
  });
}

export function syntaxFinding(site: Site, { message }: BadSubstitution): Finding {
  const search = /(?<!\$)\$\{(?!#?\w+(?:\}|[:=,^/#%]))/;
  return badSubstitution({
    at: placeOfText(site, search),
    summary: `${site.who} fails and applies nothing: Flux takes every \${ as its own, and cannot substitute this one.`,
    remedy: 'Write $${ for a literal ${, or annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled.',
    realError: `variable substitution failed: ${message}`,
    variable: variableOf(site),
    fixes: [escaping(site, search, 'Write $${')],
  });
}

const described = (used: Used): string =>
  listed(Array.from(used, ([name, node]) => (node.source ? `${name} (${placeText(originOf(node))})` : name)));

const QUOTE_INSIDE = `Put the quotes inside the variable’s value, as in '"8080"', or write \${quote}…\${quote} with a variable quote: '"'.`;

export function brokenFinding(site: Site, used: Used): Finding {
  return badSubstitution({
    at: originOf(site.scalar),
    summary: `${site.who} fails and applies nothing: with ${described(used) || 'the default'} put in as text, this line is no longer YAML.`,
    remedy: `Flux drops needless quotes before it substitutes. ${QUOTE_INSIDE}`,
    variable: variableOf(site),
  });
}

function typeFinding(site: Site, result: Node, used: Used): Finding | undefined {
  if (result.type === 'scalar' && (typeof result.value === 'string' || result.text === '')) return undefined;
  const kind = result.type !== 'scalar' ? result.type : result.value === null ? 'null' : typeof result.value;
  const details = { at: originOf(site.scalar), remedy: QUOTE_INSIDE, variable: variableOf(site) };
  const what = described(used) || 'the default';
  if (!isInValues(site)) {
    if (!NEEDS_TEXT.test(site.path.join('.'))) return undefined;
    const summary = `Flux prints this value without quotes before it substitutes, so ${what} leaves a ${kind} where text belongs.`;
    return quotesDropped({ ...details, summary });
  }
  if (result.type !== 'scalar' || String(result.value) === result.text) return undefined;
  const isShown = !isHidden(site) && ![...used.values()].some(({ secret }) => secret) && result.text.length < 8;
  const change = isShown
    ? `, so ${result.text} reaches the chart as ${result.value}`
    : ', so the chart gets another text';
  return valueChanged({
    ...details,
    summary: `Flux drops the quotes here, and ${what} is read as a ${kind}${change}.`,
  });
}

function textFinding(site: Site, substituted: Value, result: Node, used: Used): Finding | undefined {
  const details = { at: originOf(site.scalar), variable: variableOf(site) };
  const text = valueText(substituted);
  if (result.type === 'scalar' && result.style === 'plain' && /(?:^| )#/.test(text)) {
    const summary = `The result of ${described(used) || 'this default'} is read as YAML, where its # begins a comment, so the rest is lost.`;
    return valueChanged({ ...details, summary, remedy: QUOTE_INSIDE });
  }
  const joined = new Map([...used].filter(([, node]) => !node.parts && textOf(node).trim().includes('\n')));
  if (joined.size === 0) return undefined;
  const summary = `Flux takes every line break out of ${described(joined)}.`;
  return valueChanged({ ...details, summary, remedy: 'Encode the value, as with base64.' });
}

/** `$${` and `$$(` are escapes that were meant, and so are those of a script. */
function dollarFinding(site: Site): Finding | undefined {
  const { scalar, path } = site;
  const search = /(?<!\$)\$\$(?![${(])/;
  if (!search.test(scalar.text) || scalar.text.trim().includes('\n') || /^(?:args|command)$/.test(path.at(-1) ?? ''))
    return undefined;
  const isEnv = path.slice(-2).join('.') === 'env.value';
  return dollarsHalved({
    at: placeOfText(site, search),
    summary: `${site.who} turns each $$ of this value into $.${isEnv ? ' In env the kubelet halves what is left once more.' : ''}`,
    remedy: `For $$ to arrive, write ${isEnv ? 'eight' : 'four'} dollar signs.`,
    variable: variableOf(site),
  });
}

/** What went otherwise than the text suggests. */
export const trapFindings = (site: Site, substituted: Value, result: Node, used: Used): Finding[] =>
  [typeFinding(site, result, used), textFinding(site, substituted, result, used), dollarFinding(site)].filter(
    (finding) => finding !== undefined,
  );
