import type { Value } from '../../model/value.ts';
import { normalized } from '../../read/documents.ts';
import { isAbovePrompt, isProgramMessage, isPrompt } from '../../read/terminal-lines.ts';

export interface Printed {
  readonly variables: ReadonlyMap<string, string>;
  /** The lines that are no part of a variable, such as a prompt or kubectl's `Defaulted container`. */
  readonly skippedLines: number;
}

/** Beside the shell's names, those of .NET and Java, and those that begin with a digit. */
const USUAL_NAME = /^(?!\d+$)\w[\w.-]*(?:(?::{1,2}|\/|\[\d+\]\.?)[\w.-]+)*(?:\[\d+\]|\(x86\))?$/;
/** The last line of wrapped base64, whose padding makes it look like a name with no value. */
const BASE64_END = /^(?=.*[a-z])(?=.*[A-Z\d])(?:[A-Za-z\d]{4}){2,19}(?:[A-Za-z\d]{2}==|[A-Za-z\d]{3}=)$/;

/** Ends as a prompt does, or has the signs that themes draw. */
const mayBePrompt = (line: string): boolean => /^[^\s<].*[$#%>] ?$|[\u2190-\u2bff\ue000-\uf8ff]/.test(line);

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
  const isTerminals = (index: number): boolean => {
    const line = (lines[index] ?? '').replace(/\r$/, '');
    return isPrompt(line) || isProgramMessage(line) || isAbovePrompt(line, lines[index + 1]) || /^[#>] ?$/.test(line);
  };
  const variables = new Map<string, string>();
  const nameAt = (index: number): string | undefined => {
    const line = lines[index] ?? '';
    const name = line.slice(0, Math.max(0, line.indexOf('=')));
    if (!name || variables.has(name) || (!expected.has(name) && isTerminals(index))) return undefined;
    return expected.has(name) || (USUAL_NAME.test(name) && !BASE64_END.test(line)) ? name : undefined;
  };
  let at = 0;
  let skippedLines = 0;
  while (at < lines.length) {
    if (nameAt(at) === undefined) {
      if (lines[at]?.trim()) skippedLines += 1;
      at += 1;
      continue;
    }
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
      return next === undefined ? !isTerminals(at) : isInPem && !expected.has(next);
    };
    for (; at < start + least || (at < lines.length && goesOn()); at += 1) {
      const line = lines[at] ?? '';
      const isBody = /^[A-Za-z\d+/]*={0,2}\r?$/.test(lines[at + 1] ?? '');
      isInPem = isBody && (line.includes('-----BEGIN ') || (isInPem && !line.includes('-----END ')));
    }
    let end = at;
    if (at >= lines.length || nameAt(at) === undefined) {
      // Behind the last variable stands the terminal's own text, which no list of prompts knows all of.
      const isWhole = fits && wantedLines.length > 0;
      while (
        end > start + least &&
        (isWhole || !lines[end - 1]?.trim() || (least === 1 && mayBePrompt(lines[end - 1] ?? '')))
      )
        end -= 1;
      skippedLines += lines.slice(end, at).filter((line) => line.trim()).length;
    }
    const text = Array.from({ length: end - start }, (_, index) => lines[start + index] ?? '').join('\n');
    variables.set(name, text.slice(name.length + 1));
  }
  return { variables, skippedLines };
}
