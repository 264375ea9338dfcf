import { placeText } from '../../engine/model/origin.ts';
import { counted } from '../../engine/model/prose.ts';
import { type Value, valueText } from '../../engine/model/value.ts';
import type { Candidate, Container, Row } from '../../engine/report.ts';
import { caveatsOf, isMasked, quoted, titleOf, unknownLabels } from './caveats.ts';

/** A code span, in which no markup, link or mention is live. Text that a span would blur is shown as a JSON string. */
function code(text: string): string {
  const shown = /^$|^[\s"]|\s$|\s\s|[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u.test(text) ? quoted(text) : text;
  const longest = (shown.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + pad + shown + pad + fence;
}

const valueCode = (value: Value): string => code(valueText(value));

function sourceOf(candidate: Candidate): string {
  const place = placeText(candidate);
  return code(candidate.source) + (place && ` at ${code(place)}`);
}

function tableOf(rows: readonly Row[]): string {
  const lines = rows.map((row) => {
    const losers = row.shadowed.map((each) =>
      each.fate === 'skipped' ? `skipped: ${sourceOf(each)}` : `~~${valueCode(each.value)}~~ from ${sourceOf(each)}`,
    );
    const doubts = (row.mayBeOverriddenBy ?? []).map((source) => `<br>${code(source)} may override it`);
    const cells = [code(row.name), valueCode(row.value), sourceOf(row.winner) + doubts.join(''), losers.join('<br>')];
    return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  });
  return ['| Variable | Value | Winner | Shadowed |', '| --- | --- | --- | --- |'].concat(lines).join('\n');
}

/** For an issue on GitHub or GitLab. Service links that compete with nothing are folded, as in the app. */
export function toMarkdown(container: Container): string {
  const { env, command, args } = container;
  const links = env.filter((row) => row.link);
  const blocks = [
    `**Environment of** ${code(titleOf(container))}`,
    ...caveatsOf(container, code),
    tableOf(env.filter((row) => !row.link)),
    command && `command: ${command.map(valueCode).join(' ')}`,
    args && `args: ${args.map(valueCode).join(' ')}`,
    links.length > 0 &&
      `<details><summary>${counted(links.length, 'variable')} from Services</summary>\n\n${tableOf(links)}\n\n</details>`,
    env.some((row) => unknownLabels(row).length > 0) && '`‹…›` is unknown: the inputs do not decide it.',
    env.some(isMasked) && 'Secret values are masked.',
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
