import type { Value } from '../../model/value.ts';
import { isAbovePrompt, isProgramMessage, isPrompt, mayBePrompt } from '../../read/terminal-lines.ts';

export interface Printed {
  readonly variables: ReadonlyMap<string, string>;
  /** The lines that are no part of a variable, such as a prompt or kubectl's `Defaulted container`. */
  readonly skippedLines: number;
}

/** Beside the shell's names, those of .NET and Java, and those that begin with a digit. */
const USUAL_NAME = /^(?!\d+$)\w[\w.-]*(?:(?::{1,2}|\/|\[\d+\]\.?)[\w.-]+)*(?:\[\d+\]|\(x86\))?$/;
/** The last line of wrapped base64, whose padding makes it look like a name with no value. */
const BASE64_END = /^(?=.*[a-z])(?=.*[A-Z\d])(?:[A-Za-z\d]{4}){2,19}(?:[A-Za-z\d]{2}==|[A-Za-z\d]{3}=)$/;

/** Kubernetes takes any printable name, but such a line may as well be a part of a script. */
const ANY_NAME = /^[!-~][ -~]{0,252}$/;
const ASSIGNMENT = /^\w[\w.:-]*=/;
/** The runtime's and the shell's own, of which `HOME` is usually the last line. */
const ONE_LINE_NAMES = new Set(['HOME', 'HOSTNAME', 'PATH', 'PWD', 'SHLVL', 'TERM', '_']);

function parseSeparated(text: string): Printed {
  const lead = text.slice(0, text.indexOf('\0')).split('\n');
  const skippedLines = Math.max(
    0,
    lead.findIndex((line) => line.includes('=') && !isPrompt(line)),
  );
  const variables = new Map<string, string>();
  for (const entry of [lead.slice(skippedLines).join('\n'), ...text.split('\0').slice(1)]) {
    const equals = entry.indexOf('=');
    if (equals > 0) variables.set(entry.slice(0, equals), entry.slice(equals + 1));
  }
  return { variables, skippedLines };
}

/** The lines without what a terminal or a chat puts on every one of them. What only some have is a part of a value. */
function linesOf(output: string): string[] {
  let lines = output.replace(/^\uFEFF/, '').split(output.includes('\n') ? '\n' : '\r');
  const margin = lines.some((line) => ASSIGNMENT.test(line))
    ? undefined
    : lines.map((line) => /^([ \t>]+)\w[\w.:-]*=/.exec(line)?.[1]).find(Boolean);
  if (margin)
    lines = lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line.replace(/^[\s>]+$/, '')));
  // `kubectl exec -t` ends every line with CRLF, and some terminals copy each line at their full width.
  const ended = lines.slice(0, -1);
  const assignments = ended.filter((line) => ASSIGNMENT.test(line));
  // No value of the runtime's or the kubelet's ends in a carriage return, so there it tells of mixed line ends.
  const isMixed = assignments.some((line) => /^(?:HOME|HOSTNAME|PATH|KUBERNETES_\w+)=.*\r$/.test(line));
  if (isMixed || (assignments.length > 0 ? assignments : ended).every((line) => line.endsWith('\r')))
    lines = lines.map((line) => line.replace(/\r$/, ''));
  const isPadded = lines.some((line) => /^KUBERNETES_SERVICE_PORT=\d+ +$/.test(line));
  return isPadded ? lines.map((line) => line.trimEnd()) : lines;
}

/** zsh puts this behind output that lacks its last newline. */
const END_MARK = /% *$/;

/** A value may end in a percent sign of its own, so the mark goes only where the value is known without it. */
function withoutEndMark(name: string, value: string, wanted: Value | undefined): string {
  const bare = value.replace(END_MARK, '');
  return bare === wanted || (ONE_LINE_NAMES.has(name) && value !== wanted) ? bare : value;
}

/**
 * Reads the output of `env` or `printenv`. That output does not mark where a value of several lines ends, so the
 * `expected` values decide where they fit, and the look of the next line decides elsewhere. `env -0` is exact.
 */
export function parsePrintenv(output: string, expected: ReadonlyMap<string, Value> = new Map()): Printed {
  if (output.includes('\0')) return parseSeparated(output);
  const lines = linesOf(output);
  const isTerminals = (index: number): boolean => {
    const line = (lines[index] ?? '').replace(/\r$/, '');
    return (
      isPrompt(line) ||
      isProgramMessage(line) ||
      isAbovePrompt(line, lines[index + 1]) ||
      /^(?:[#>] ?|```\w*)$/.test(line)
    );
  };
  const variables = new Map<string, string>();
  /** The line behind a value that is known to be whole. */
  let afterWhole = -1;
  const nameAt = (index: number): string | undefined => {
    const line = lines[index] ?? '';
    const name = line.slice(0, Math.max(0, line.indexOf('=')));
    if (!name || variables.has(name) || (!expected.has(name) && isTerminals(index))) return undefined;
    const isName = USUAL_NAME.test(name) || (index === afterWhole && ANY_NAME.test(name));
    return expected.has(name) || (isName && !BASE64_END.test(line)) ? name : undefined;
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
    const isOneLine = ONE_LINE_NAMES.has(name) && typeof wanted !== 'string';
    const isWhole = fits && wantedLines.length > 0;
    // A variable of an odd name may well be followed by another.
    if (isWhole || isOneLine || !USUAL_NAME.test(name)) afterWhole = start + least;
    let isInPem = false;
    const goesOn = (): boolean => {
      const next = nameAt(at);
      if (isOneLine) return false;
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
      while (
        end > start + least &&
        (isWhole || !lines[end - 1]?.trim() || (least === 1 && mayBePrompt(lines[end - 1] ?? '')))
      )
        end -= 1;
      skippedLines += lines.slice(end, at).filter((line) => line.trim()).length;
    }
    const text = Array.from({ length: end - start }, (_, index) => lines[start + index] ?? '').join('\n');
    const value = text.slice(name.length + 1);
    variables.set(name, END_MARK.test(value) && nameAt(at) === undefined ? withoutEndMark(name, value, wanted) : value);
  }
  return { variables, skippedLines };
}
