import { writtenText } from '../../../fixes/edits.ts';
import { actionText } from '../../../model/derivation.ts';
import type { EnvKey, SkippedVariable } from '../../../model/helm-summary.ts';
import { type Origin, originIn, originOf, placeText, type SourceText, type Span } from '../../../model/origin.ts';
import { baseName } from '../../../model/paths.ts';
import { placedCharts } from '../chart/dependencies.ts';
import type { Run } from '../render/run-templates.ts';
import { pathText } from '../values/paths.ts';
import type { ReleaseValues } from '../values/release-values.ts';
import type { PrintedContainer } from './printed.ts';
import { isEnvKey } from './suggest.ts';
import { nearestFirst, switchesOf } from './switches.ts';

/** An entry of `env` with a name that is written out, or a key in capitals: of a ConfigMap, of `set`, or as a `"name"`. */
const VARIABLE =
  /^[ \t]*(?:-[ \t]+\{?[ \t]*name:[ \t]*["']?([A-Za-z_][-\w.]*)["']?(?=[ \t\r]*(?:\n(?:[ \t]*(?:\{\{|#).*\r?\n){0,6}[ \t]*|,[ \t]*)value(?:From)?:)|["']?([A-Z][A-Z\d_]+)["']?:(?=\s))|(?:\bset[ \t]+[$.][\w.]*|"name")[ \t]+"([A-Z][A-Z\d_]+)"/dgm;
const BLOCK = /\{\{-?\s*(if|with|range|else|end)\b[^}]*\}\}/g;
const IMAGE = /^[ \t-]*image:/m;

const isPartial = ({ file }: SourceText): boolean => baseName(file).startsWith('_');

const templateOf = ({ spec }: PrintedContainer): Span => spec.derivation?.template ?? spec;

/** The containers that a place in a template is a part of. Nothing for a file that prints none, such as a helper. */
function containersAt(source: SourceText, offset: number, printed: readonly PrintedContainer[]): string[] | undefined {
  // Each named template of a file stands by itself.
  const [first, next] = [source.text.lastIndexOf('define "', offset), source.text.indexOf('define "', offset)];
  const isBeside = ({ source: own, start }: Span): boolean =>
    own?.file === source.file && (!isPartial(source) || (start > first && (next < 0 || start < next)));
  const inFile = printed.filter((each) => isBeside(templateOf(each)));
  if (inFile.length === 0)
    return /^[ \t]*(?:initC|c)ontainers:/m.test(source.text) && !source.text.includes('define "') ? [] : undefined;
  const start = Math.max(...inFile.map((each) => templateOf(each).start).filter((each) => each <= offset));
  // A second image since then belongs to a container that was not printed.
  if (start < 0 || source.text.slice(start, offset).split(IMAGE).length > 2) return [];
  return inFile.filter((each) => templateOf(each).start === start).map(({ container }) => container.id);
}

function withText(span: Span | undefined): (Origin & { text: string }) | undefined {
  const [origin, text] = [originOf(span), span && actionText(span)];
  return origin && text ? { ...origin, text } : undefined;
}

/** The innermost block that is open at the end of a span. */
function openBlock(span: Span): Span | undefined {
  const open: Span[] = [];
  for (const { 0: text, 1: keyword, index } of writtenText(span).matchAll(BLOCK)) {
    if (keyword === 'else' && !/else\s+\w/.test(text)) continue;
    if (keyword === 'end' || keyword === 'else') open.pop();
    if (keyword !== 'end') open.push({ ...span, start: span.start + index, end: span.start + index + text.length });
  }
  return open.at(-1);
}

/** The keys of the first chain of fields that follows a variable's name: most often its value. */
function keysAfter({ source, start, end }: Span): string[] {
  const text = source?.text.slice(start, Math.min(end, start + 200)) ?? '';
  return /\.Values((?:\.\w+)+)/.exec(text)?.[1]?.split('.') ?? [];
}

/** The variables that branches which were not taken would have set. */
export function skippedVariables(
  release: ReleaseValues,
  { usage }: Run,
  printed: readonly PrintedContainer[],
): SkippedVariable[] {
  const found = new Map<string, SkippedVariable>();
  for (const branch of usage.skipped) {
    for (const span of branch.texts) {
      const { source } = span;
      // Inside `tpl` the text is a value, which no hint may quote.
      if (!source || !/(?:^|\/)templates\//.test(source.file)) continue;
      for (const match of writtenText(span).matchAll(VARIABLE)) {
        const [from = 0, to = 0] = match.indices?.[1] ?? match.indices?.[2] ?? match.indices?.[3] ?? [];
        const { conditions } = branch;
        const condition = withText(conditions[0]?.at);
        const origin = originIn(source, span.start + from, span.start + to);
        const key = `${placeText(origin)} ${placeText(condition)}`;
        if (!condition || found.has(key)) continue;
        const before = { ...span, end: span.start + from };
        const [own] = branch.texts;
        const isOwnContainer = IMAGE.test(writtenText(span === own ? before : (own ?? span)));
        const inner = openBlock(before);
        found.set(key, {
          ...origin,
          name: source.text.slice(span.start + from, span.start + to),
          condition,
          wasTrue: conditions[0]?.holds ?? false,
          inner: withText(inner),
          switches: nearestFirst(switchesOf(release, conditions), keysAfter({ ...span, start: span.start + to })),
          containers: isOwnContainer ? [] : own?.source && containersAt(own.source, own.start, printed),
        });
      }
    }
  }
  return [...found.values()];
}

/** The keys through which the chart's templates take further entries of `env`. */
export function envKeysOf({ installed: root }: ReleaseValues, printed: readonly PrintedContainer[]): EnvKey[] {
  return placedCharts(root).flatMap(({ installed, prefix }) =>
    [...installed.chart.templates.values()]
      .filter((source) => printed.some((each) => templateOf(each).source?.file === source.file))
      .flatMap((source) =>
        Array.from(source.text.matchAll(/\.Values((?:\.\w+)+)/g)).flatMap(({ 0: text, 1: fields = '', index }) => {
          const path = [...prefix, ...fields.slice(1).split('.')];
          const containers = isEnvKey(path.at(-1)) ? containersAt(source, index, printed) : undefined;
          return containers?.length
            ? [{ ...originIn(source, index, index + text.length), path: pathText(path), containers }]
            : [];
        }),
      ),
  );
}
