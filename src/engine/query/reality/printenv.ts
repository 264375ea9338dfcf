import type { Value } from '../../model/value.ts';
import { normalized } from '../../read/documents.ts';

export interface Printed {
  readonly variables: ReadonlyMap<string, string>;
  /** The lines before the first variable, such as a prompt or kubectl's `Defaulted container`. */
  readonly skippedLines: number;
}

const USUAL_NAME = /^[A-Za-z_][\w.-]*$/;
/** The last line of wrapped base64, whose padding makes it look like a name with no value. */
const BASE64_END = /^(?=.*[a-z])(?=.*[A-Z\d])(?:[A-Za-z\d]{4}){2,19}(?:[A-Za-z\d]{2}==|[A-Za-z\d]{3}=)$/;
const PROMPT = /^(?:\S+@\S+[^=]{0,80}|[/~][^=]{0,80}|\S{0,40}sh-[\d.]+)?[$#%❯] ?$/;

function parseSeparated(text: string): Printed {
  const variables = new Map<string, string>();
  for (const entry of text.split('\0')) {
    const equals = entry.indexOf('=');
    if (equals > 0) variables.set(entry.slice(0, equals), entry.slice(equals + 1));
  }
  return { variables, skippedLines: 0 };
}

/**
 * Reads the output of `env` or `printenv`. That output does not mark where a value of several lines ends, so the
 * `expected` values decide where they fit, and the look of the next line decides elsewhere. `env -0` is exact.
 */
export function parsePrintenv(output: string, expected: ReadonlyMap<string, Value> = new Map()): Printed {
  if (output.includes('\0')) return parseSeparated(output);
  // A terminal (`kubectl exec -t`) ends every line with CRLF. Without one, a CR is part of a value.
  const isTerminal = !/(?<!\r)\n/.test(output);
  const lines = (isTerminal ? normalized(output) : output.replace(/^\uFEFF/, '')).split('\n');
  let end = lines.length;
  while (end > 0 && (lines[end - 1]?.trim() === '' || PROMPT.test(lines[end - 1] ?? ''))) end -= 1;

  const variables = new Map<string, string>();
  const nameAt = (index: number): string | undefined => {
    const line = lines[index] ?? '';
    const name = line.slice(0, Math.max(0, line.indexOf('=')));
    if (!name || variables.has(name)) return undefined;
    return expected.has(name) || (USUAL_NAME.test(name) && !BASE64_END.test(line)) ? name : undefined;
  };
  let at = 0;
  while (at < end && nameAt(at) === undefined) at += 1;
  const skippedLines = lines.slice(0, at).filter((line) => line.trim() !== '').length;

  while (at < end) {
    const start = at;
    const name = nameAt(start) ?? '';
    variables.set(name, '');
    const wanted = expected.get(name);
    const wantedLines = typeof wanted === 'string' ? `${name}=${wanted}`.split('\n') : [];
    // Copying tends to lose the blank line that a final newline leaves at the very end.
    const fits = wantedLines.every((line, index) => line === (lines[start + index] ?? ''));
    const least = fits ? Math.max(1, wantedLines.length) : 1;
    let isInPem = false;
    const goesOn = (): boolean => {
      const next = nameAt(at);
      return next === undefined || (isInPem && !expected.has(next));
    };
    for (; at < start + least || (at < end && goesOn()); at += 1) {
      const line = lines[at] ?? '';
      const isBody = /^[A-Za-z\d+/]*={0,2}\r?$/.test(lines[at + 1] ?? '');
      isInPem = isBody && (line.includes('-----BEGIN ') || (isInPem && !line.includes('-----END ')));
    }
    const text = Array.from({ length: at - start }, (_, index) => lines[start + index] ?? '').join('\n');
    variables.set(name, text.slice(name.length + 1));
  }
  return { variables, skippedLines };
}
