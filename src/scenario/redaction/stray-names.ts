import { MASK } from '../../engine/model/secrecy.ts';
import { partsOf } from '../../engine/model/value.ts';
import type { Candidate, Report } from '../../engine/report.ts';
import type { Files } from '../../engine/scenario.ts';
import type { Redaction } from '../redact.ts';

/**
 * The pieces of secrets that the engine took for names. kustomize reads each further line of a secret in an env file
 * as a key, and Docker reads the `$word` in a password as a variable. Such a name is gone from the redacted files.
 */
export function strayNames(
  { containers, findings }: Pick<Report, 'containers' | 'findings'>,
  files: Files,
  { lines, scenario }: Redaction,
): string[] {
  const redacted = new Map(lines.map(({ file, line, text }) => [`${file}:${line}`, text]));
  const namesIn = ({ file, line, holder, layer, value }: Candidate): string[] => {
    const text = redacted.get(`${file}:${line}`);
    if (text === undefined) return [];
    if (layer === 'image')
      return partsOf(value).flatMap((part) => (typeof part === 'string' ? [] : part.unknown.split(' ', 1)));
    return holder?.key !== undefined && /^REDACTED-\d+$/.test(text) ? [holder.key] : [];
  };
  const candidates = containers.flatMap(({ ownEnv, unset }) => [
    ...ownEnv.flatMap((row) => [row.winner, ...row.shadowed]),
    ...unset.flatMap((row) => row.candidates),
  ]);
  const refused = findings.flatMap(({ file = '', line = 0 }) =>
    /^REDACTED-\d+$/.test(redacted.get(`${file}:${line}`) ?? '')
      ? (files[file]?.split('\n')[line - 1]?.trim().split('=', 1) ?? [])
      : [],
  );
  const texts = Object.values(scenario.files);
  return [...new Set(candidates.flatMap(namesIn).concat(refused))].filter(
    (name) => !texts.some((text) => text.includes(name)),
  );
}

/** A copy of plain data in which none of the names appears. */
export function withoutNames<Data>(data: Data, names: readonly string[]): Data {
  if (names.length === 0) return data;
  const forms = names.flatMap((name) => [name, JSON.stringify(name).slice(1, -1)]);
  const pattern = new RegExp(`(?<!\\w)(?:${forms.map((form) => form.replace(/\W/g, '\\$&')).join('|')})(?!\\w)`, 'g');
  return JSON.parse(JSON.stringify(data), (_, value) =>
    typeof value === 'string' ? value.replace(pattern, MASK) : value,
  );
}
