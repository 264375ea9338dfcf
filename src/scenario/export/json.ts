import type { Candidate } from '../../engine/report.ts';
import { isMasked, type Table } from './table.ts';

const brief = ({ layer, source, file, line, value, fate }: Candidate): object => ({
  layer,
  source,
  file,
  line,
  value,
  fate,
});

/** The container in the shape that a report gives it, less the explanations. */
export function toJson({ container: table, rows, omitted }: Table): string {
  const { namespace, kind, workload, variant, container, status, command, args } = table;
  const env = rows.map((row) => ({
    name: row.name,
    value: row.value,
    masked: isMasked(row) || undefined,
    mayBeOverriddenBy: row.mayBeOverriddenBy,
    winner: brief(row.winner),
    shadowed: row.shadowed.map(brief),
  }));
  const openSources = table.openSources.map(({ source }) => source);
  const caveats = (table.caveats ?? []).map(({ message, file, line }) => ({ message, file, line }));
  const names = { namespace, kind, workload, variant, container };
  return `${JSON.stringify({ ...names, status, command, args, openSources, caveats, omitted, env }, null, 2)}\n`;
}
