import type { DeployedRelease } from '../../engine/gitops-report.ts';
import type { Caveat } from '../../engine/model/caveat.ts';
import type { Finding } from '../../engine/model/finding.ts';
import type { Origin } from '../../engine/model/origin.ts';
import { unrenderedValues } from '../../engine/query/hints/releases.ts';
import { type WhyNot, whyNot } from '../../engine/query/why-not.ts';
import type { Candidate, Container, JsonObject, VarReference } from '../../engine/report.ts';
import { isSameLine } from '../ui/places.ts';
import { type Slice, sliceAround, type TableQuery, type TaskContext } from '../worker/protocol.ts';
import { unrenderedOf } from '../worker/screen.ts';
import { candidatesOf, findingsFor, nameOf, tableLines, valuesOf } from '../worker/table-lines.ts';
import { manifestTitle, manifestWriter } from './manifest-text.ts';
import type { Deployments } from './picker-entries.ts';
import type { QuotedStep } from './trail-steps.ts';

export interface ListQuery {
  readonly search: string;
  readonly page: number;
}

function searched<Item>(
  all: readonly Item[],
  { search, page }: ListQuery,
  textOf: (item: Item) => string,
): Slice<Item> {
  const words = search.toLowerCase().split(' ').filter(Boolean);
  const matches = (item: Item): boolean => words.every((word) => textOf(item).toLowerCase().includes(word));
  return sliceAround(all.filter(matches), page);
}

export const findings = ({ report }: TaskContext, query: ListQuery): Slice<Finding> =>
  searched(
    report.findings,
    query,
    ({ severity, rule, message, file = '' }) => `${severity} ${rule} ${message} ${file}`,
  );

export const caveats = ({ report }: TaskContext, query: ListQuery): Slice<Caveat> =>
  searched(report.caveats, query, ({ message, file = '' }) => `${message} ${file}`);

export const deployments = ({ report }: TaskContext): Deployments => ({
  deployers: report.gitops?.deployers ?? [],
  releases: unrenderedOf(report).map(({ id, deployer, name, namespace, chart, version }) => ({
    id,
    deployer,
    name,
    namespace,
    chart,
    version,
  })),
});

/** Those left literal come first. */
export function references({ report }: TaskContext, query: ListQuery): Slice<VarReference> {
  const all = (report.kustomize?.references ?? []).toSorted(
    (a, b) => Number(b.fate === 'literal') - Number(a.fate === 'literal'),
  );
  return searched(all, query, ({ name, object, field, fate }) => `$(${name}) ${object} ${field} ${fate}`);
}

export function manifests(
  { report }: TaskContext,
  query: ListQuery & { revealed: boolean },
): Slice<{ title: string; yaml: string }> {
  const slice = searched(report.manifests, query, manifestTitle);
  const write = manifestWriter(report, query.revealed);
  return {
    ...slice,
    items: slice.items.map((manifest: JsonObject) => ({ title: manifestTitle(manifest), yaml: write(manifest) })),
  };
}

export const allManifests = ({ report }: TaskContext, revealed: boolean): string =>
  report.manifests.map(manifestWriter(report, revealed)).join('---\n');

/** By the id of a container or of a release that is not rendered: its first variable whose name has this text. */
export function variablesNamed({ report }: TaskContext, text: string): Map<string, string> {
  const found = new Map<string, string>();
  function add(id: string, names: readonly string[]): void {
    const name = names.includes(text) ? text : names.find((each) => each.includes(text));
    if (name !== undefined) found.set(id, name);
  }
  for (const { id, ownEnv } of report.containers)
    add(
      id,
      ownEnv.map(({ name }) => name),
    );
  for (const { id, values } of unrenderedOf(report))
    add(
      id,
      values.map(({ variable }) => variable),
    );
  return found;
}

/** A hint about a release that is not rendered leads to that row of its values. */
export function whyNotSet({ report, container }: TaskContext, name: string): WhyNot | undefined {
  const answer = container && whyNot(report, container, name);
  const values = unrenderedValues(report, name);
  const hints = answer?.hints.map((hint) => {
    const value = hint.kind === 'not-rendered' && values.find(({ row }) => isSameLine(row.winner, hint));
    return value ? { ...hint, container: value.release.id, variable: value.row.name } : hint;
  });
  return answer && hints && { ...answer, hints };
}

export const trail = async (context: TaskContext, name: string): Promise<QuotedStep[]> =>
  (await import('./trail-steps.ts')).trailSteps(context, name);

export interface CursorRows {
  readonly names: readonly string[];
  /** Where the first of them is in the table. */
  readonly index?: number;
  /** The only container or release that has a variable there, where the chosen one has none. */
  readonly elsewhere?: string;
}

export function rowsAt(
  { scenario, report, container, release }: TaskContext,
  { file, line, query }: { file: string; line: number; query: TableQuery },
): CursorRows {
  const source = release ? valuesOf(release) : container;
  if (!source) return { names: [] };
  const covers = (at: Partial<Origin> | undefined): boolean =>
    at?.file === file && (at.line ?? 0) <= line && line <= (at.endLine ?? 0);
  const isHere = (candidate: Candidate): boolean =>
    [candidate, candidate.via, candidate.cause, candidate.template, ...(candidate.inputs ?? [])].some(covers);
  const lines = tableLines(source, container ? findingsFor(report, container.id) : [], query, scenario.view?.row);
  const hits = lines.filter((each) => candidatesOf(each).some(isHere));
  if (hits[0]) return { names: hits.flatMap((hit) => nameOf(hit) ?? []), index: lines.indexOf(hits[0]) };

  const definesHere = ({ ownEnv }: Container): boolean =>
    ownEnv.some(({ winner, shadowed }) =>
      [winner, ...shadowed].some((each) => covers(each.via) || (!each.holder && covers(each))),
    );
  const setsHere = ({ values }: DeployedRelease): boolean => values.some(({ winner }) => covers(winner));
  const [only, another] = [...report.containers.filter(definesHere), ...unrenderedOf(report).filter(setsHere)];
  return { names: [], elsewhere: another || only?.id === (container ?? release)?.id ? undefined : only?.id };
}
