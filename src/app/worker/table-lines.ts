import type { Finding, Severity } from '../../engine/model/finding.ts';
import { valueText } from '../../engine/model/value.ts';
import type { Candidate, Container, Layer, Report, Row } from '../../engine/report.ts';
import type { Column, TableLine, TableQuery } from './protocol.ts';

/** The findings about a container, and those about no container, in the report's order. */
export const findingsFor = (report: Report, id: string | undefined): Finding[] =>
  report.findings.filter(({ containers }) => !containers || (id !== undefined && containers.includes(id)));

export const nameOf = (line: TableLine): string | undefined => (line.type === 'links' ? undefined : line.row.name);

export const candidatesOf = (line: TableLine): readonly Candidate[] => {
  if (line.type === 'links') return [];
  return line.type === 'set' ? [line.row.winner, ...line.row.shadowed] : line.row.candidates;
};

/** The layers that contribute to these lines. */
export function columnsOf(layers: readonly Layer[], lines: readonly TableLine[]): Column[] {
  const contested = new Map<string, boolean>();
  for (const line of lines) {
    const candidates = candidatesOf(line);
    const competes = candidates.length > 1 || line.type === 'unset';
    for (const { layerId } of candidates) contested.set(layerId, competes || contested.get(layerId) === true);
  }
  return layers.flatMap((layer) =>
    contested.has(layer.id) ? { ...layer, contested: contested.get(layer.id) === true } : [],
  );
}

function rankOf(line: TableLine): number {
  if (line.type === 'links') return 5;
  if (line.severity === 'error' || line.severity === 'warning') return 0;
  if (line.type === 'unset') return 2;
  if (line.row.conflict) return 1;
  return ['runtime', 'image'].includes(line.row.winner.layer) ? 4 : 3;
}

/** A container's table, surprises first. Secret values are not searched, since a match would give them away. */
export function tableLines(
  container: Container,
  findings: readonly Finding[],
  { filter, conflictsOnly, linksOpen }: TableQuery,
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
  const folds = (row: Row): boolean => row.link && !severities.has(row.name) && !needle;

  const lines: TableLine[] = [];
  const links: TableLine[] = [];
  for (const row of container.env) {
    if (conflictsOnly && !row.conflict) continue;
    (folds(row) ? links : lines).push({ type: 'set', row, severity: severities.get(row.name) });
  }
  for (const row of container.unset) lines.push({ type: 'unset', row, severity: severities.get(row.name) });
  const shown = lines.filter(matches).sort((a, b) => rankOf(a) - rankOf(b));
  if (links.length === 0) return shown;
  const open = linksOpen || links.some((line) => nameOf(line) === openRow);
  return shown.concat({ type: 'links', count: links.length, open }, open ? links : []);
}

/** A filter asks "why not?" where it names nothing that is set, unless it is a lower-case word that finds rows. */
export function askedName({ env }: Container, lines: readonly TableLine[], filter: string): string | undefined {
  if (filter === '' || env.some(({ name }) => name === filter)) return undefined;
  const isName = /^[A-Z][A-Z\d_]*$/.test(filter) || lines.some((line) => nameOf(line) === filter);
  return isName || lines.length === 0 ? filter : undefined;
}
