import type { DeployedRelease, Deployer } from '../../engine/gitops-report.ts';
import type { Finding, Severity } from '../../engine/model/finding.ts';
import { valueText } from '../../engine/model/value.ts';
import { chainTo, deployedBy } from '../../engine/query/deployed-by.ts';
import type { Candidate, Container, Report, Row } from '../../engine/report.ts';
import {
  type Column,
  type Rows,
  sliceAround,
  type Table,
  type TableLine,
  type TableQuery,
  type ValuesTable,
} from './protocol.ts';

/** The findings about a container, and those about no container, in the report's order. */
export const findingsFor = (report: Report, id: string | undefined): Finding[] =>
  report.findings.filter(({ containers }) => !containers || (id !== undefined && containers.includes(id)));

export const nameOf = (line: TableLine): string | undefined => (line.type === 'links' ? undefined : line.row.name);

export const candidatesOf = (line: TableLine): readonly Candidate[] => {
  if (line.type === 'links') return [];
  return line.type === 'set' ? [line.row.winner, ...line.row.shadowed] : line.row.candidates;
};

/** What a table is made from: a container, or a release's values. */
export type RowSource = Pick<Container, 'layers' | 'env' | 'unset'>;

export const valuesOf = ({ layers, values }: DeployedRelease): RowSource => ({ layers, env: values, unset: [] });

function columnsOf({ layers, env, unset }: RowSource): Column[] {
  const columns = new Map(layers.map((layer) => [layer.id, { ...layer, wins: 0, loses: 0 }]));
  function count(winner: Candidate | undefined, losers: readonly Candidate[]): void {
    const won = winner && columns.get(winner.layerId);
    if (won) won.wins += 1;
    if (losers.length === 0) return;
    for (const lost of new Set(losers.map(({ layerId }) => columns.get(layerId))))
      if (lost && lost !== won) lost.loses += 1;
  }
  for (const row of env) count(row.winner, row.shadowed);
  for (const row of unset) count(undefined, row.candidates);
  return [...columns.values()];
}

const CAPITALS = /^[A-Z][A-Z\d_]+$/;
/** `env`, `extraEnvVars` or `environment`, but not `envoy`. */
const ENV_KEY = /(?:\benv|Env)(?:s|vars|ironment)?(?![a-z])/;

function rankOf(line: TableLine): number {
  if (line.type === 'links') return 5;
  if (line.severity === 'error' || line.severity === 'warning') return 0;
  if (line.type === 'unset') return 2;
  const { conflict, variable, name } = line.row;
  // Among a release's values, those that look as if they set a variable come first.
  if (variable !== undefined && !CAPITALS.test(variable) && !ENV_KEY.test(name)) return conflict ? 3.5 : 4;
  if (conflict) return 1;
  return ['runtime', 'image'].includes(line.row.winner.layer) ? 4 : 3;
}

/** A container's table, surprises first. Secret values are not searched, since a match would give them away. */
export function tableLines(
  container: RowSource,
  findings: readonly Finding[],
  { filter, conflictsOnly, linksOpen, layer }: TableQuery,
  openRow?: string,
): TableLine[] {
  const severities = new Map<string | undefined, Severity>();
  for (const { variable, severity } of findings) if (!severities.has(variable)) severities.set(variable, severity);
  const needle = filter.trim().toLowerCase();
  const has = (text: string): boolean => text.toLowerCase().includes(needle);
  const matches = (line: TableLine): boolean =>
    !needle ||
    has(nameOf(line) ?? '') ||
    candidatesOf(line).some(({ secret, value }) => !secret && has(valueText(value)));
  // A layer that was chosen for another container narrows nothing.
  const byLayer = container.layers.some(({ id }) => id === layer);
  const inLayer = (line: TableLine): boolean => !byLayer || candidatesOf(line).some(({ layerId }) => layerId === layer);
  const folds = (row: Row): boolean => row.link && !severities.has(row.name) && !needle && !byLayer;

  const lines: TableLine[] = [];
  const links: TableLine[] = [];
  for (const row of container.env) {
    if (conflictsOnly && !row.conflict) continue;
    (folds(row) ? links : lines).push({ type: 'set', row, severity: severities.get(row.name) });
  }
  for (const row of container.unset) lines.push({ type: 'unset', row, severity: severities.get(row.name) });
  const shown = lines.filter((line) => matches(line) && inLayer(line)).sort((a, b) => rankOf(a) - rankOf(b));
  if (links.length === 0) return shown;
  const open = linksOpen || links.some((line) => nameOf(line) === openRow);
  return shown.concat({ type: 'links', count: links.length, open }, open ? links : []);
}

/** A filter asks "why not?" where it names nothing that is set, unless it is a lower-case word that finds rows. */
function askedName({ env }: Container, lines: readonly TableLine[], filter: string): string | undefined {
  if (filter === '' || env.some(({ name }) => name === filter)) return undefined;
  const isName = /^[A-Z][A-Z\d_]*$/.test(filter) || lines.some((line) => nameOf(line) === filter);
  return isName || lines.length === 0 ? filter : undefined;
}

function rowsOf(
  source: RowSource,
  lines: readonly TableLine[],
  page: number,
  openRow: string | undefined,
  chain: readonly Deployer[],
): Rows {
  const openIndex = openRow === undefined ? -1 : lines.findIndex((line) => nameOf(line) === openRow);
  return {
    columns: columnsOf(source),
    lines: sliceAround(lines, page),
    open: openIndex < 0 ? undefined : { name: openRow, index: openIndex },
    longestName: lines.reduce((most, line) => Math.max(most, nameOf(line)?.length ?? 0), 0),
    chain: chain.map(({ containers, ...link }) => link),
  };
}

/** The part of a container's table that the page draws. */
export function tableOf(
  report: Report,
  container: Container,
  query: TableQuery,
  openRow?: string,
): Omit<Table, 'stale'> {
  const { env, ownEnv, unset, layers, ...rest } = container;
  const lines = tableLines(container, findingsFor(report, container.id), query, openRow);
  return {
    ...rowsOf(container, lines, query.page, openRow, deployedBy(report, container)),
    container: rest,
    asked: askedName(container, lines, query.filter.trim()),
  };
}

/** The same for the values of a release that is not rendered. */
export function valuesTableOf(
  report: Report,
  release: DeployedRelease,
  query: TableQuery,
  openRow?: string,
): ValuesTable {
  const { layers, values, ...rest } = release;
  const source = valuesOf(release);
  return {
    ...rowsOf(source, tableLines(source, [], query, openRow), query.page, openRow, chainTo(report, release.deployer)),
    release: rest,
    counts: { values: values.length, conflicts: values.filter(({ conflict }) => conflict).length },
  };
}
