import { derived } from '../../model/caches.ts';
import type { SourceText } from '../../model/origin.ts';
import { joinPath, relativePath } from '../../model/paths.ts';
import type { BuildContext, BuildInput, InputRole } from '../builder.ts';
import { globMatcher } from './chart/glob.ts';
import { sourceAt } from './sources.ts';

const ROLES: readonly (readonly [RegExp, InputRole])[] = [
  [/^(?:Chart\.yaml|requirements\.yaml|values\.schema\.json|\.helmignore)$/, 'config'],
  [/^values\.yaml$/, 'values'],
  [/^templates\//, 'template'],
];
/** What a path that is worked out at render time is unlikely to name. */
const FOR_PEOPLE =
  /^(?:ci|hack|tests?|unittests|examples?|docs?|img|crds)\/|^[^/]*\.(?:md|gotmpl|lock)$|^(?:LICENSE|NOTICE|OWNERS)/;

/** The paths and patterns that a text hands to `.Files`. An empty one stands for a path that it works out. */
const filesNamedIn = derived(({ text }: SourceText): readonly string[] =>
  text.includes('.Files')
    ? Array.from(text.matchAll(/\.Files\b(?:\.\w+\s+"([^"]+)")?/g), ([, pattern = '']) => pattern)
    : [],
);

/** A chart's folder, and those of its files that a render may read. */
export function chartInputs(
  folder: string,
  context: BuildContext,
  withCrds = false,
  others: readonly string[] = [],
): BuildInput[] {
  const files = context.files.below(folder).map((path) => {
    const inChart = relativePath(folder, path).replace(/^(?:charts\/[^/]+\/)+/, '');
    return { path, inChart, role: ROLES.find(([pattern]) => pattern.test(inChart))?.[1] };
  });
  const texts = [
    ...files.flatMap(({ path, role }) => (role === 'template' || role === 'values' ? [path] : [])),
    ...others,
  ];
  const patterns = new Set(
    texts.flatMap((path) => filesNamedIn(sourceAt(context, path) ?? { file: '', text: '', firstLine: 1 })),
  );
  const matchers = Array.from(patterns, (pattern) =>
    pattern ? globMatcher(pattern, true) : (path: string) => !FOR_PEOPLE.test(path),
  );
  const present = files.flatMap(({ path, inChart, role }): BuildInput[] => {
    if (role) return [{ path, role }];
    if (withCrds && inChart.startsWith('crds/')) return [{ path, role: 'manifest' }];
    return matchers.some((matches) => matches?.(inChart)) ? [{ path, role: 'data' }] : [];
  });
  const description: BuildInput = { path: joinPath(folder, 'Chart.yaml'), role: 'config' };
  return [{ path: folder, role: 'folder' }, description, ...present.filter(({ path }) => path !== description.path)];
}
