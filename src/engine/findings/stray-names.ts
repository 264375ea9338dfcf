import type { Finding } from '../model/finding.ts';
import { NEEDS_SEPARATOR } from '../read/repeats.ts';
import type { Mention } from '../report.ts';
import type { Files } from '../scenario.ts';

const UPPER_NAME = String.raw`[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Z]{2,16}`;
/** A name where a definition has one. Base64 that ends in `=`, and the inside of a value, are not taken for one. */
const DEFINED_NAME = new RegExp(
  String.raw`^[ \t#>-]*(?:export |ENV )?["']?(${UPPER_NAME})["']?(?::|=(?!=*$))|\bname"?: *["']?(${UPPER_NAME})\b`,
  'gm',
);
const UNREADABLE = new Set(['yaml-syntax', 'unusual-space', 'not-an-object', 'describe-output']);
const GENERAL = 'It stands in text from which no container of this build gets a variable.';
const LOOK_AROUND = 256;
const MOST_PLACES = 3;
const MOST_NAMES = 20_000;

/** Why a name that has `before` and `after` beside it on its line sets nothing, where the line alone tells. */
function reasonInLine(before: string, after: string): string | undefined {
  if (/\$[({]?$/.test(before)) return 'This only refers to it, and a reference sets nothing.';
  if (/\bvalue"?: *["']?$/.test(before) && /^["']?[\s,}]*$/.test(after))
    return 'It is the value here, and not the name.';
  const isAssignedInText = after.startsWith('=') && /["'[] *(?:export )?$|\s(?:export|env) $/.test(before);
  return isAssignedInText
    ? 'It is assigned inside a text. A shell may set it so for its own commands, and Kubernetes does not.'
    : undefined;
}

/** The names that a pattern finds, as its first group that matches. Each has its first few places. */
function findNames(
  pattern: RegExp,
  files: Files,
  findings: readonly Finding[],
  isRead: (file: string, line: number) => boolean,
): Mention[] {
  const byName = new Map<string, Mention[]>();
  for (const [file, text] of Object.entries(files)) {
    if (/\.(?:md|mdx|rst)$/i.test(file)) continue;
    const fault = findings.find((each) => each.file === file && UNREADABLE.has(each.rule));
    const unparted = findings.find((each) => each.file === file && each.remedy === NEEDS_SEPARATOR);
    let [line, lineStart] = [1, 0];
    let lineEnd = text.indexOf('\n');
    for (const { 0: found, 1: key, 2: named, index } of text.matchAll(pattern)) {
      for (; lineEnd >= 0 && lineEnd < index; lineEnd = text.indexOf('\n', lineStart))
        [line, lineStart] = [line + 1, lineEnd + 1];
      const name = key ?? named ?? '';
      const places = byName.get(name) ?? [];
      if (places.length >= MOST_PLACES || byName.size >= MOST_NAMES || isRead(file, line)) continue;
      const start = index + found.lastIndexOf(name);
      const before = text.slice(Math.max(lineStart, start - LOOK_AROUND), start);
      const [after = ''] = text.slice(start + name.length, start + name.length + LOOK_AROUND).split('\n', 1);
      const reason = /(?:^|\s)#/.test(before)
        ? 'It stands in a comment.'
        : fault
          ? `The file cannot be read, because of the error on line ${fault.line}. ${fault.summary}`
          : unparted && line < (unparted.line ?? 0)
            ? `No --- line parts this object from the next, whose kind is on line ${unparted.line}, so that one takes its place.`
            : (reasonInLine(before, after) ?? GENERAL);
      const column = start - lineStart + 1;
      byName.set(name, [
        ...places,
        { file, line, column, endLine: line, endColumn: column + name.length, name, reason },
      ]);
    }
  }
  return [...byName.values()].flat();
}

/** The lines that look as if they define a variable, less those for which `isRead` holds. */
export const strayNames = (
  files: Files,
  findings: readonly Finding[],
  isRead: (file: string, line: number) => boolean,
): Mention[] => findNames(DEFINED_NAME, files, findings, isRead);

/** The first lines that have one name as a whole word, wherever it stands. */
export function placesOfName(name: string, files: Files, findings: readonly Finding[]): Mention[] {
  const pattern = new RegExp(`(?<![\\w.]|\\w-)(${name.replace(/\W/g, '\\$&')})(?![\\w]|[-.]\\w)`, 'g');
  return name.trim() ? findNames(pattern, files, findings, () => false) : [];
}
