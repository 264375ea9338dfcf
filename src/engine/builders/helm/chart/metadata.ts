import { derived } from '../../../model/caches.ts';
import { defineRule } from '../../../model/finding.ts';
import { at, entriesAt, isNull, itemsAt, type Node } from '../../../model/node.ts';
import { headOriginOf, originIn, originOf, type SourceText } from '../../../model/origin.ts';
import { withCause } from '../../../read/causes.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readDocuments } from '../../../read/documents.ts';
import { HelmFailure } from '../failure.ts';

export const invalidChart = defineRule(
  'helm-invalid-chart',
  'error',
  'Helm cannot load or install a chart.',
  'Mend the chart’s file that the message names, or fetch the chart again.',
);

export interface Dependency {
  readonly name: string;
  readonly version: string;
  readonly repository: string;
  readonly condition: string;
  readonly tags: readonly string[];
  readonly alias: string;
  readonly importValues: readonly Node[];
  readonly node: Node;
}

export interface Metadata {
  readonly name: string;
  readonly version: string;
  readonly isLibrary: boolean;
  readonly dependencies: readonly Dependency[];
  /** All of `Chart.yaml`. */
  readonly node: Node;
}

/** Go matches the keys of a struct whatever their case. */
export function fieldOf(node: Node | undefined, name: string): Node | undefined {
  return at(node, name) ?? [...entriesAt(node)].find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

/** Where a struct wants text, a number is printed again: `appVersion: 1.10` gives `1.1`. */
export const goText = (node: Node | undefined): string =>
  node?.type === 'scalar' ? (kubectlDialect.key(node) ?? '') : '';

/** Helm turns each line break of a field into a space. */
export const fieldText = (node: Node | undefined, name: string): string =>
  goText(fieldOf(node, name)).replace(/\s/g, ' ');

const documentOf = derived((source: SourceText) => readDocuments(source.file, source.text, kubectlDialect)[0]);

/** What a `Chart.yaml` says, as far as it can be read. It does not fail. */
export function readMetadata(chart: SourceText, requirements?: SourceText): Metadata {
  const node = documentOf(chart)?.root ?? { type: 'map', entries: new Map(), source: chart, start: 0, end: 0 };
  const list =
    (requirements && fieldOf(documentOf(requirements)?.root, 'dependencies')) ?? fieldOf(node, 'dependencies');
  const dependencies = itemsAt(list).map((item) => ({
    name: fieldText(item, 'name'),
    version: fieldText(item, 'version'),
    repository: fieldText(item, 'repository'),
    condition: fieldText(item, 'condition'),
    tags: itemsAt(fieldOf(item, 'tags')).map(goText),
    alias: fieldText(item, 'alias'),
    importValues: itemsAt(fieldOf(item, 'import-values')),
    node: item,
  }));
  const [name, version] = [fieldText(node, 'name'), fieldText(node, 'version')];
  return { name, version, isLibrary: fieldText(node, 'type') === 'library', dependencies, node };
}

const VERSION = /^v?\d+(?:\.\d+){0,2}(?:-[-\dA-Za-z]+(?:\.[-\dA-Za-z]+)*)?(?:\+[-\dA-Za-z]+(?:\.[-\dA-Za-z]+)*)?$/;
const LISTS = ['dependencies', 'keywords', 'maintainers', 'sources'];

function complaintAbout({ name, version, dependencies, node }: Metadata): [Node | undefined, string] | undefined {
  const wrong = LISTS.find((key) => at(node, key) && at(node, key)?.type !== 'list');
  if (wrong) return [at(node, wrong), `${wrong} must be a list`];
  if (!name) return [node, 'chart.metadata.name is required'];
  if (name.includes('/')) return [at(node, 'name'), `chart.metadata.name "${name}" is invalid`];
  if (!version) return [node, 'chart.metadata.version is required'];
  if (!VERSION.test(version)) return [at(node, 'version'), `chart.metadata.version "${version}" is invalid`];
  if (!['', 'application', 'library'].includes(fieldText(node, 'type')))
    return [at(node, 'type'), 'chart.metadata.type must be application or library'];
  const seen = new Set<string>();
  for (const dependency of dependencies) {
    const key = dependency.alias || dependency.name;
    if (isNull(dependency.node)) return [dependency.node, 'dependencies must not contain empty or null nodes'];
    if (!/^[-\w]*$/.test(dependency.alias))
      return [dependency.node, `dependency "${dependency.name}" has disallowed characters in the alias`];
    if (seen.has(key)) return [dependency.node, `more than one dependency with name or alias "${key}"`];
    seen.add(key);
  }
  return undefined;
}

/** The same, and fails where Helm refuses it. */
export function checkedMetadata(chart: SourceText, requirements?: SourceText): Metadata {
  for (const source of requirements ? [chart, requirements] : [chart]) {
    const document = documentOf(source);
    const problem = document?.problem && withCause(document.problem, document.source);
    if (problem)
      throw new HelmFailure(
        invalidChart({ at: originOf(problem), summary: `Helm cannot read this file. ${problem.text}` }),
      );
  }
  const metadata = readMetadata(chart, requirements);
  const [place, complaint] = complaintAbout(metadata) ?? [];
  if (!complaint) return metadata;
  throw new HelmFailure(
    invalidChart({
      at: headOriginOf(place) ?? originIn(chart, 0, 0),
      summary: `Helm refuses ${chart.file}.`,
      realError: `validation: ${complaint}`,
    }),
  );
}
