import { placeText } from '../../engine/model/origin.ts';
import { counted } from '../../engine/model/prose.ts';
import { type Value, valueText } from '../../engine/model/value.ts';
import { labelOf } from '../../engine/query/label.ts';
import type { Candidate, Row } from '../../engine/report.ts';
import { code, prose } from './quoting.ts';
import { caveatsOf, isMasked, type Table } from './table.ts';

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
    const overriders = (row.mayBeOverriddenBy ?? []).map((source) => `<br>${code(source)} may override it`);
    const cells = [
      code(row.name),
      valueCode(row.value),
      sourceOf(row.winner) + overriders.join(''),
      losers.join('<br>'),
    ];
    return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  });
  return ['| Variable | Value | Winner | Shadowed |', '| --- | --- | --- | --- |'].concat(lines).join('\n');
}

/** For an issue on GitHub or GitLab. Service links that compete with nothing are folded, as in the app. */
export function toMarkdown(table: Table): string {
  const { container, rows: env } = table;
  const { command, args } = container;
  const links = env.filter((row) => row.link);
  const blocks = [
    `**Environment of** ${code(labelOf(container))}`,
    ...caveatsOf(table, prose),
    tableOf(env.filter((row) => !row.link)),
    command && `command: ${command.map(valueCode).join(' ')}`,
    args && `args: ${args.map(valueCode).join(' ')}`,
    links.length > 0 &&
      `<details><summary>${counted(links.length, 'variable')} from Services</summary>\n\n${tableOf(links)}\n\n</details>`,
    env.some((row) => typeof row.value !== 'string') && '`‹…›` is unknown: the inputs do not decide it.',
    env.some(isMasked) && 'Secret values are masked.',
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
