import { wrongType } from '../../../api-server/decode.ts';
import { fixOf, quoteValue, replaceText, writtenText } from '../../../fixes/edits.ts';
import { derived } from '../../../model/caches.ts';
import { defineRule, type Finding, type Fix } from '../../../model/finding.ts';
import { HELM_ARGS } from '../../../model/helm-summary.ts';
import { at, isNull, type Node, type Scalar } from '../../../model/node.ts';
import { headOriginOf, originOf, placeOf, placeText } from '../../../model/origin.ts';
import { partsOf, valueText } from '../../../model/value.ts';
import { withSubcharts } from '../chart/load.ts';
import type { PrintedText, PrintedValue } from '../explain/printed.ts';
import { switchesOf, switchesText } from '../explain/switches.ts';
import { type Render, type Rendered, usesServerSide } from '../render/render-release.ts';
import { pastsOf } from '../values/merge.ts';
import { ByPlace, pathText, walk } from '../values/paths.ts';
import { isFromUser, pathOf, type ReleaseValues } from '../values/release-values.ts';

const retyped = defineRule(
  'helm-value-retyped',
  'warning',
  'A value without quotes is read as a number or a boolean, and printed as other text.',
  'Put the value in quotes, or give it with `--set-string`.',
);
const defaultWins = defineRule(
  'helm-default-wins',
  'warning',
  'A template’s `default` or `merge` replaces the user’s false, 0 or empty text.',
  'Give the value as quoted text, such as `"false"` or `"0"`, or test for the key with `hasKey` in the template.',
);
const missingValue = defineRule(
  'helm-value-missing',
  'warning',
  'A template prints a key that has no value. Only a note where that prints nothing.',
  'Set the key in your values, or give it a `default` in the template.',
);
const notExpanded = defineRule(
  'helm-braces-literal',
  'warning',
  'A value has `{{ }}`, and the chart does not pass it to `tpl`.',
  'Write the text itself, or refer to another variable with `$(NAME)`.',
);
const falseAsText = defineRule(
  'helm-false-is-text',
  'warning',
  'A switch is the text "false", for which a template’s `if` holds.',
  'Write `false` without quotes, or give it with `--set` and not `--set-string`.',
);
const random = defineRule(
  'helm-random-value',
  'info',
  'A template makes up a value, which changes at each upgrade.',
  'Set the value yourself, or have the chart read it from a Secret that exists.',
);

const nameOf = (release: ReleaseValues, node: Node): string => pathText(pathOf(release, node) ?? []) || 'This value';

const scalarInputs = (node: Node): Scalar[] => (node.derivation?.inputs ?? []).filter((each) => each.type === 'scalar');

/** How often each scalar of the values is printed as a number or a boolean, anywhere in the release. */
const printCounts = derived(({ manifests }: Render) => {
  const counts = new ByPlace<{ bare: number }>();
  for (const manifest of manifests) {
    walk(manifest.node, (node) => {
      for (const input of node.type === 'scalar' && typeof node.value !== 'string' ? scalarInputs(node) : []) {
        counts.add(input, { bare: 0 });
        (counts.get(input) as { bare: number }).bare += 1;
      }
    });
  }
  return counts;
});

/** Quotes turn a number or a boolean into text, which a schema, a test or another field may not take. */
function mayBeQuoted(render: Rendered, input: Scalar, bareUses: number): boolean {
  const key = JSON.stringify(pathOf(render.release, input)?.at(-1));
  const isTested =
    !input.value &&
    render.run.usage.skipped.some(({ conditions }) => conditions.some(({ values }) => values.includes(input)));
  const hasSchema =
    key !== '"value"' && withSubcharts(render.release.installed.chart).some(({ schema }) => schema?.text.includes(key));
  return !isTested && !hasSchema && (printCounts(render).get(input)?.bare ?? 0) <= bareUses;
}

function changeOf({ value, text }: Scalar, printed: string): string | undefined {
  if (typeof value === 'boolean')
    return printed === String(value) ? 'a boolean, and prints it as true or false' : undefined;
  if (typeof value !== 'number') return undefined;
  if (/\de[-+]\d\d/.test(printed) && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-4))
    return 'a float, and prints one of this size with an exponent, as in 1e+06';
  if (!printed.includes(String(value))) return undefined;
  return /^[-+]?0\d+$/.test(text) && Number(text) !== value
    ? 'an octal number, and prints it in decimal'
    : 'a number, and prints it in its shortest form';
}

function retypedFindings(render: Rendered, { name, variable, written, node }: PrintedText): Finding[] {
  const printed = valueText(written);
  if (typeof node.value !== 'string') return [];
  return scalarInputs(node).flatMap((input) => {
    const isUsersOwn = isFromUser(render.release, input);
    const change = input.style === 'plain' && !printed.includes(input.text) ? changeOf(input, printed) : undefined;
    // A chart's author has seen what the defaults give, but for an exponent.
    if (!change || (!isUsersOwn && !change.includes('exponent'))) return [];
    return retyped({
      at: originOf(input),
      summary: `${name} is not the text that you wrote: Helm reads ${nameOf(render.release, input)} as ${change}.`,
      remedy: isUsersOwn ? 'Put it in quotes.' : 'Set it in quotes in your own values.',
      variable,
      fixes: [mayBeQuoted(render, input, 0) && input.source?.file !== HELM_ARGS ? quoteValue(input) : undefined],
    });
  });
}

function quoteTwice(input: Scalar): Fix | undefined {
  const [open, close] = { plain: [`'"`, `"'`], single: ['"', '"'], double: ["'", "'"], block: [] }[input.style];
  const inset = Number(input.style === 'single');
  const insert = (offset: number, text = ''): ReturnType<typeof replaceText> =>
    replaceText({ ...input, start: offset, end: offset }, text);
  return open
    ? fixOf('Quote the value twice', insert(input.start + inset, open), insert(input.end - inset, close))
    : undefined;
}

const isFromSet = ({ layers }: ReleaseValues, { writer }: Scalar): boolean =>
  layers.some((layer) => layer.writer.id === writer?.id && layer.assignments?.flag === '--set');

/** The API server's finding again, with what is known here of the template. */
function unquotedFindings(render: Rendered, { row, node, entry }: PrintedValue): Finding[] {
  const { template, whole } = node.derivation ?? {};
  if (typeof node.value === 'string' || node.value === null || !template || whole?.type !== 'scalar') return [];
  const name = at(entry, 'name')?.derivation?.template;
  const keepsQuotes =
    /\bto\w*(?:Yaml|Json)/.test(writtenText(template)) ||
    (name?.source === template.source && name?.start === template.start);
  const place = originOf(template);
  const told = { at: headOriginOf(node), variable: row.name, related: place && [place] };
  const realError = usesServerSide(render)
    ? 'failed to create typed patch object: … expected string'
    : `json: cannot unmarshal ${typeof node.value === 'number' ? 'number' : 'bool'} into Go struct field … of type string`;
  if (keepsQuotes && typeof whole.value !== 'string') {
    if (!isFromSet(render.release, whole)) return [];
    const summary = `${row.name} must be text, but --set makes ${nameOf(render.release, whole)} a ${typeof whole.value}, so the API server refuses the object.`;
    return [wrongType({ ...told, summary, remedy: 'Use --set-string.', realError })];
  }
  return [
    wrongType({
      ...told,
      summary: `${row.name} must be text, but ${placeText(place)} prints ${nameOf(render.release, whole)} without quotes, so the API server refuses the object.`,
      remedy: `Add | quote in the template. Quotes in the values are gone by then, unless you write two pairs: '"…"'.`,
      realError,
      fixes: [mayBeQuoted(render, whole, 1) && whole.source?.file !== HELM_ARGS ? quoteTwice(whole) : undefined],
    }),
  ];
}

const replacedOfUser = derived(({ release, run }: Rendered) =>
  run.usage.replaced.filter(({ node }) => isFromUser(release, node)),
);

function defaultFindings(render: Rendered, { name, variable, value, node }: PrintedText): Finding[] {
  const { release, run } = render;
  return replacedOfUser(render).flatMap(({ node: given, by, at: place }) => {
    if (given.type !== 'scalar' || isNull(given) || valueText(value) === given.text) return [];
    // An empty text that repeats the chart's own default is how the chart is asked for its fallback.
    if (given.text === '' && pastsOf(given).some((past) => past.node.type === 'scalar' && past.node.text === ''))
      return [];
    const isPassedOver =
      node.derivation?.conditions.some(({ keyword, values }) => keyword === by && values.includes(given)) ||
      pastsOf(node).some((past) => past.node.source === given.source && past.node.start === given.start);
    if (!isPassedOver) return [];
    const template = originOf(place);
    return defaultWins({
      at: originOf(given),
      summary: `${nameOf(release, given)} is shadowed by the template’s default: ${by} at ${placeText(template)} takes false, 0 and "" for no value, so ${name} gets the fallback.`,
      remedy:
        given.text === ''
          ? 'Only a change to the template lets an empty text through.'
          : `${given.source?.file === HELM_ARGS ? 'Use --set-string' : 'Put it in quotes'}: text that is not empty counts as a value.`,
      variable,
      related: template && [template],
      fixes: [
        given.text !== '' &&
        given.source?.file !== HELM_ARGS &&
        !run.usage.skipped.some(({ conditions }) => conditions.some(({ values }) => values.includes(given)))
          ? quoteValue(given)
          : undefined,
      ],
    });
  });
}

const PLAIN_IF = /^\{\{-?\s*(?:else\s+)?if\s+\$?\.[\w.]+\s*-?\}\}$/;

function switchFindings({ release }: Rendered, { row, node }: PrintedValue): Finding[] {
  return (node.derivation?.conditions ?? []).flatMap(({ holds, at: test, values: [value] }) => {
    if (!holds || value?.type !== 'scalar' || value.value !== 'false' || !test || !PLAIN_IF.test(writtenText(test)))
      return [];
    // A value that is itself printed was quoted so that it gets past the test.
    if (!isFromUser(release, value) || valueText(row.value) === 'false') return [];
    const template = originOf(test);
    return falseAsText({
      at: originOf(value),
      summary: `${nameOf(release, value)} is text and no boolean, so the if at ${placeText(template)} holds.`,
      remedy: value.source?.file === HELM_ARGS ? 'Use --set for it.' : 'Take the quotes away.',
      related: template && [template],
    });
  });
}

function missingFindings({ release }: Rendered, { name, variable, written, node }: PrintedText): Finding[] {
  const printed = valueText(written);
  const [leak] = /%!\w\(<nil>\)|<nil>/.exec(printed) ?? [];
  const { missing = [], template } = node.derivation ?? {};
  const all = switchesOf(release, [{ values: scalarInputs(node).filter(isNull), missing }]);
  // A key that the values show as empty is meant to be optional, and a script has many that they do not show.
  const keys = leak ? all : all.filter(({ file }) => file === undefined && variable !== undefined);
  if (keys.length === 0) return [];
  return [
    missingValue({
      at: originOf(template),
      severity: leak ? 'warning' : 'info',
      summary: `${switchesText(keys)} ${keys.length > 1 ? 'have' : 'has'} no value, so the template prints ${leak ?? 'nothing'} into ${name}.`,
      remedy: `Set ${keys.length > 1 ? 'them' : 'it'} in your values.`,
      variable,
      related: keys.flatMap((key) => placeOf(key) ?? []),
    }),
  ];
}

const HELM_ACTION = /\{\{[^{}]*(?:\.(?:Values|Release|Chart|Capabilities|Files)\b|\b(?:include|tpl) )/;

function bracesFindings({ release, run }: Rendered, { name, variable, value, node }: PrintedText): Finding[] {
  if (!HELM_ACTION.test(valueText(value))) return [];
  return scalarInputs(node)
    .filter((input) => HELM_ACTION.test(input.text) && !run.usage.expanded.has(input))
    .map((input) =>
      notExpanded({
        at: headOriginOf(input),
        summary: `${name} gets {{ … }} as it is written: this chart does not pass ${nameOf(release, input)} to tpl, and Helm renders no values by itself.`,
        remedy: 'Write the text itself, or use $(NAME) to refer to another variable.',
        variable,
      }),
    );
}

function randomFindings({ lookups }: Rendered, { row, node }: PrintedValue): Finding[] {
  const part = partsOf(node.derivation?.decoded ?? node.parts ?? '').find((each) => typeof each !== 'string');
  const { holder } = row.winner;
  const isKept = [...lookups.values()].some(
    ({ query: [, kind, , name] }) => kind === holder?.kind && name === holder.name,
  );
  if (!part || isKept || scalarInputs(node).some(({ parts }) => parts)) return [];
  const summary = `${row.name} holds ${part.unknown}. The chart does not look up the installed one, so it changes at each upgrade.`;
  return [random({ at: originOf(node.derivation?.template ?? node), summary, variable: row.name })];
}

const TRAPS = [
  retypedFindings,
  unquotedFindings,
  defaultFindings,
  switchFindings,
  missingFindings,
  bracesFindings,
  randomFindings,
];

/** What went wrong between the values and one variable's text. */
export const valueFindings = (render: Rendered, value: PrintedValue): Finding[] =>
  TRAPS.flatMap((find) => find(render, value)).map((finding) => ({ ...finding, containers: [value.container.id] }));

/** The same for an item of `command` or `args`. */
export const wordFindings = (render: Rendered, word: PrintedText): Finding[] =>
  [retypedFindings, defaultFindings, missingFindings, bracesFindings]
    .flatMap((find) => find(render, word))
    .map((finding) => ({ ...finding, containers: [word.container.id] }));
