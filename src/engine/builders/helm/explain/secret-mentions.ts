import { derived } from '../../../model/caches.ts';
import { type Origin, originIn, originOf, type SourceText } from '../../../model/origin.ts';
import { placedCharts } from '../chart/dependencies.ts';
import { globMatcher } from '../chart/glob.ts';
import { withSubcharts } from '../chart/load.ts';
import type { Render } from '../render/render-release.ts';
import { isUsers } from '../values/layers.ts';
import { walk } from '../values/paths.ts';
import { nodeIn, type ReleaseValues } from '../values/release-values.ts';
import { mayBeSecret } from './secret-values.ts';

/** What the text of a template prints into the keys of Secrets, whether or not that text was run. */
interface SecretMentions {
  readonly paths: readonly (readonly string[])[];
  /** The patterns of `.Files`. */
  readonly files: readonly string[];
}

const ACTION = /\{\{-?\s*(.*?)-?\}\}/gs;
const OF_VALUES = /\.Values((?:\.\w+)+)/g;
/** A field of the dot or of a variable, as inside `with`. */
const RELATIVE = /(?<![\w).])(?:\$\w+)?((?:\.[a-z]\w*)+)/g;
const TEST = /^(?:if|else|\/\*)/;

const chainsIn = (actions: readonly string[], pattern: RegExp): string[][] =>
  actions.flatMap((action) => Array.from(action.matchAll(pattern), ([, chain = '']) => chain.slice(1).split('.')));
const actionsIn = (text: string): string[] =>
  Array.from(text.matchAll(ACTION), ([, action = '']) => action).filter((action) => !TEST.test(action));

const secretMentionsOf = derived(({ text }: SourceText): SecretMentions => {
  const secrets = text.split(/^---/m).filter((document) => /^kind: ["']?Secret\b/m.test(document));
  const printed = secrets.flatMap((secret) => actionsIn(/^(?:data|stringData):.*/ms.exec(secret)?.[0] ?? ''));
  if (printed.length === 0) return { paths: [], files: [] };
  const isScope = (action: string): boolean => /^(?:with |\$\w+ :?=)/.test(action);
  const scopes = chainsIn(actionsIn(text).filter(isScope), OF_VALUES);
  const fields = chainsIn(printed, RELATIVE);
  return {
    paths: [...chainsIn(printed, OF_VALUES), ...scopes.flatMap((scope) => fields.map((each) => [...scope, ...each]))],
    files: printed.flatMap((action) => /\.Files\.\w+ "([^"]+)"/.exec(action)?.[1] ?? []),
  };
});

/**
 * The values and files that a Secret's template names. A render that fails, or a Secret that is switched off, shows no
 * flow, and their passwords are in the values all the same. The chart's defaults count only where the render failed.
 */
export function valuesNamedBySecrets({ installed, layers }: ReleaseValues, failed: boolean): Origin[] {
  const origins = new Set<Origin | undefined>();
  const written = layers.filter((layer) => isUsers(layer) || (failed && layer.summary.kind === 'chart'));
  for (const { installed: each, prefix } of placedCharts(installed)) {
    const mentions = [...each.chart.templates.values()].map(secretMentionsOf);
    for (const path of mentions.flatMap(({ paths }) => paths)) {
      for (const node of written.flatMap((layer) => nodeIn(layer, [...prefix, ...path]) ?? []))
        walk(node, (leaf) => !mayBeSecret(leaf) || origins.add(originOf(leaf)));
    }
    const matchers = mentions.flatMap(({ files }) => files.map((pattern) => globMatcher(pattern, true)));
    for (const [path, source] of each.chart.files) {
      // A file with actions in it is a template, and those are never altered.
      if (matchers.some((matches) => matches?.(path)) && !source.text.includes('{{'))
        origins.add(originIn(source, 0, source.text.length));
    }
  }
  return [...origins].filter((origin) => origin !== undefined);
}

const VALUES_LINE = /^([ \t]*(?:- )?)(?:["']?([\w.-]+)["']?[ \t]*[:=])?(.*)/gm;
const NO_SECRET = /^\s*(?:(?:true|false|null|""|''|\{\}|\[\]|[|>][-+]?|#.*)\s*)?$/;

/** The lines that have one of these keys, and those that are indented below them. */
function linesUnder(source: SourceText, keys: ReadonlySet<string>): Origin[] {
  const origins: Origin[] = [];
  let depth = Number.POSITIVE_INFINITY;
  for (const { 0: line, 1: indent = '', 2: key = '', 3: value = '', index } of source.text.matchAll(VALUES_LINE)) {
    if (line.trim() === '') continue;
    if (indent.length <= depth) depth = keys.has(key) ? indent.length : Number.POSITIVE_INFINITY;
    const end = index + line.length;
    if (Number.isFinite(depth) && !NO_SECRET.test(value)) origins.push(originIn(source, end - value.length, end));
  }
  return origins;
}

/** The same for values that Helm cannot read. Their paths are not known, so the last key of a path decides. */
export function textNamedBySecrets({ chart, request, filesRead }: Render): Origin[] {
  const charts = chart ? withSubcharts(chart) : [];
  const paths = charts.flatMap(({ templates }) =>
    [...templates.values()].flatMap((each) => secretMentionsOf(each).paths),
  );
  const keys = new Set(paths.flatMap((path) => path.slice(-1)));
  const sources = [...charts.map(({ values }) => values), ...filesRead.values()];
  const flags = request.values.flatMap((layer) =>
    layer.kind === 'flag' && layer.text.split(/[^\w-]+/).some((word) => keys.has(word))
      ? (originOf(layer.from) ?? [])
      : [],
  );
  return [...sources.flatMap((source) => (source ? linesUnder(source, keys) : [])), ...flags];
}
