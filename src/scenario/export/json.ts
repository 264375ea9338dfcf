import type { Candidate, Container } from '../../engine/report.ts';
import { isMasked } from './caveats.ts';

const brief = ({ layer, source, file, line, value, fate }: Candidate): object => ({
  layer,
  source,
  file,
  line,
  value,
  fate,
});

/** The container in the shape that a report gives it, less the explanations. */
export function toJson(table: Container): string {
  const { namespace, kind, workload, variant, container, status, command, args } = table;
  const env = table.env.map((row) => ({
    name: row.name,
    value: row.value,
    masked: isMasked(row) || undefined,
    mayBeOverriddenBy: row.mayBeOverriddenBy,
    winner: brief(row.winner),
    shadowed: row.shadowed.map(brief),
  }));
  const openSources = table.openSources.map(({ source }) => source);
  return `${JSON.stringify({ namespace, kind, workload, variant, container, status, command, args, openSources, env }, null, 2)}\n`;
}
