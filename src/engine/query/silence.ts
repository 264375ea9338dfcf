import { nearMiss } from '../api-server/decode.ts';
import { defineRule, type Finding, listRules } from '../model/finding.ts';
import type { Origin } from '../model/origin.ts';
import type { Files } from '../scenario.ts';

const invalid = defineRule(
  'invalid-ignore',
  'warning',
  'A `whyenv-ignore` comment names no rule, or an unknown one.',
  'Write `# whyenv-ignore: RULE`, with the name that stands in the finding’s brackets.',
);
const unused = defineRule(
  'unused-ignore',
  'info',
  'A `whyenv-ignore` comment silences no finding.',
  'Delete the comment, or move it above the line to which the finding points.',
);

const MARK = 'whyenv-ignore';
/** A YAML or env file's comment, or a Go template's. Rules are separated by commas, and any words after them are a reason. */
const COMMENT =
  /(?:(?<!\S)#+|\{\{(?:- )?\/\*)[ \t]*whyenv-ignore(?![\w-]):?[ \t]*(\w[\w-]*(?:[ \t]*,[ \t]*\w[\w-]*)*)?/;
const NO_CONTENT = /^\s*(?:#|\{\{(?:- )?\/\*|$)/;

/** One rule of a comment. */
export interface Silencer {
  readonly at: Origin;
  /** Empty where the comment names none. */
  readonly rule: string;
  /** The lines that it covers. */
  readonly from: number;
  readonly to: number;
}

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** The index of the last line of the entry that begins at `start`. A key's list may stand at the key's own depth. */
function endOfEntry(lines: readonly string[], start: number): number {
  const head = lines[start] ?? '';
  const holdsList = /^\s*[^\s-].*:\s*(?:#.*)?$/.test(head);
  let end = start;
  for (let index = start + 1; index < lines.length; index += 1) {
    const line = lines[index] ?? '';
    if (NO_CONTENT.test(line)) continue;
    const depth = indentOf(line) - indentOf(head);
    if (depth < 0 || (depth === 0 && !(holdsList && /^\s*-(?:\s|$)/.test(line)))) break;
    end = index;
  }
  return end;
}

function silencersIn(file: string, text: string): Silencer[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  return lines.flatMap((line, index) => {
    const found = line.includes(MARK) ? COMMENT.exec(line) : null;
    if (!found) return [];
    let start = index;
    while (start < lines.length - 1 && NO_CONTENT.test(lines[start] ?? '')) start += 1;
    const [column, endColumn] = [found.index + 1, found.index + found[0].length + 1];
    const at = { file, line: index + 1, column, endLine: index + 1, endColumn };
    const to = endOfEntry(lines, start) + 1;
    return (found[1] ?? '').split(',').map((rule) => ({ at, rule: rule.trim(), from: index + 1, to }));
  });
}

/** The `whyenv-ignore` comments of the files. Each covers the entry on its line or, if it stands alone, the next one. */
export const findSilencers = (files: Files): Silencer[] =>
  Object.entries(files).flatMap(([file, text]) =>
    text.includes(MARK) && !/\.(?:md|txt)$/.test(file) ? silencersIn(file, text) : [],
  );

/** Whether a comment covers a finding, at its place or at another that it is about, such as a line of values. */
export const silences = ({ at, rule, from, to }: Silencer, finding: Finding): boolean =>
  finding.rule === rule &&
  [finding, ...(finding.related ?? [])].some(({ file, line = 0 }) => file === at.file && line >= from && line <= to);

/** What to say of a comment that covers no finding. */
export function idleFinding({ at, rule }: Silencer): Finding {
  const rules = listRules().map(({ name }) => name);
  if (rules.includes(rule)) return unused({ at, summary: `No build that was checked has a finding of ${rule} here.` });
  const meant = rule && nearMiss(rule, rules);
  return invalid({
    at,
    summary: rule ? `There is no rule ${rule}, so this comment silences nothing.` : 'This comment names no rule.',
    remedy: meant ? `Did you mean ${meant}?` : `Write # ${MARK}: RULE, with the name in the finding’s brackets.`,
  });
}
