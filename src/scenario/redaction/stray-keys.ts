import { MASK } from '../../engine/model/secrecy.ts';
import type { Container } from '../../engine/report.ts';
import type { Redaction } from '../redact.ts';

/**
 * kustomize reads each further line of a secret in an env file as a key, so a variable's very name can be a piece of
 * one. Such a key stands on a line that redaction replaced whole.
 */
export function strayKeys(containers: readonly Container[], { lines, scenario }: Redaction): string[] {
  const replaced = new Set(
    lines.flatMap(({ file, line, text }) => (/^REDACTED-\d+$/.test(text) ? `${file}:${line}` : [])),
  );
  if (replaced.size === 0) return [];
  const candidates = containers.flatMap(({ ownEnv, unset }) => [
    ...ownEnv.flatMap((row) => [row.winner, ...row.shadowed]),
    ...unset.flatMap((row) => row.candidates),
  ]);
  const keys = candidates.flatMap(({ file, line, holder }) =>
    replaced.has(`${file}:${line}`) ? (holder?.key ?? []) : [],
  );
  // The key of a whole file is written in its kustomization.
  return [...new Set(keys)].filter((key) => !Object.values(scenario.files).some((text) => text.includes(key)));
}

/** A copy of plain data in which none of the keys appears. */
export function withoutKeys<Data>(data: Data, keys: readonly string[]): Data {
  if (keys.length === 0) return data;
  const escaped = keys
    .flatMap((key) => [key, JSON.stringify(key).slice(1, -1)])
    .map((key) => key.replace(/[^\w]/g, '\\$&'));
  const pattern = new RegExp(escaped.map((key) => (key.length < 6 ? `^${key}$` : key)).join('|'), 'g');
  return JSON.parse(JSON.stringify(data), (_, value) =>
    typeof value === 'string' ? value.replace(pattern, MASK) : value,
  );
}
