import type { Finding } from '../model/finding.ts';
import type { Mention } from '../report.ts';
import type { Files } from '../scenario.ts';

const UPPER_NAME = String.raw`[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Z]{2,16}`;
/** A name where a definition has one. Base64 that ends in `=`, and the inside of a value, are not taken for one. */
const DEFINED_NAME = new RegExp(
  String.raw`^[ \t#>-]*(?:export |ENV )?["']?(${UPPER_NAME})["']?(?::|=(?!=*$))|\bname"?: *["']?(${UPPER_NAME})\b`,
  'gm',
);
const UNREADABLE = new Set(['yaml-syntax', 'unusual-space', 'not-an-object', 'describe-output']);
const MOST_PLACES = 3;
const MOST_NAMES = 20_000;

/** The lines that look as if they define a variable, less those for which `isRead` holds. */
export function strayNames(
  files: Files,
  findings: readonly Finding[],
  isRead: (file: string, line: number) => boolean,
): Mention[] {
  const byName = new Map<string, Mention[]>();
  for (const [file, text] of Object.entries(files)) {
    if (/\.(?:md|mdx|rst)$/i.test(file)) continue;
    const fault = findings.find((each) => each.file === file && UNREADABLE.has(each.rule));
    let [line, lineStart] = [1, 0];
    for (const { 0: found, 1: key, 2: named, index } of text.matchAll(DEFINED_NAME)) {
      for (let end = text.indexOf('\n', lineStart); end >= 0 && end < index; end = text.indexOf('\n', lineStart))
        [line, lineStart] = [line + 1, end + 1];
      const name = key ?? named ?? '';
      const places = byName.get(name) ?? [];
      if (places.length >= MOST_PLACES || byName.size >= MOST_NAMES || isRead(file, line)) continue;
      const column = index + found.lastIndexOf(name) - lineStart + 1;
      const reason = /(?:^|\s)#/.test(text.slice(lineStart, lineStart + column))
        ? 'It stands in a comment.'
        : fault
          ? `The file cannot be read, because of the error on line ${fault.line}. ${fault.summary}`
          : 'It stands in text from which no container of this build gets a variable.';
      byName.set(name, [
        ...places,
        { file, line, column, endLine: line, endColumn: column + name.length, name, reason },
      ]);
    }
  }
  return [...byName.values()].flat();
}
