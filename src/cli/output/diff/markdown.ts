import type { Finding } from '../../../engine/model/finding.ts';
import { counted } from '../../../engine/model/prose.ts';
import { type Value, valueText } from '../../../engine/model/value.ts';
import type { Diff, Revision } from '../../../engine/query/diff/index.ts';
import { code, prose } from '../../../scenario/export/quoting.ts';
import { type Entry, Outline, type PathOf } from './outline.ts';

/** GitHub takes 65,536 characters in a comment. The rest is for a caller's own lines. */
const MOST_BYTES = 60_000;
const LONGEST = { value: 200, sentence: 1000 } as const;
const MOST_NAMED = 5;
/** A longer section starts folded. */
const MOST_OPEN = 10;

interface Section {
  readonly title: string;
  /** The head of a table, where the lines are its rows. */
  readonly head?: readonly string[];
  readonly lines: readonly string[];
  readonly isFolded?: boolean;
}

const clipped = (text: string, most: number): string =>
  text.length > most ? `${[...text.slice(0, most)].slice(0, -1).join('')}…` : text;
const sentence = (text: string): string => prose(clipped(text, LONGEST.sentence));
const cell = (value: Value | undefined): string =>
  value === undefined ? '' : code(clipped(valueText(value), LONGEST.value));
const rowOf = (cells: readonly string[]): string =>
  `| ${cells.map((each) => each.replaceAll('|', '\\|')).join(' | ')} |`;
const sizeOf = (text: string): number => Buffer.byteLength(text) + 1;

/** As many of a section's lines as fit. */
function sectionText({ title, head, lines, isFolded }: Section, room: number): string {
  let left = room;
  const end = lines.findIndex((line) => {
    left -= sizeOf(line);
    return left < 0;
  });
  const shown = end < 0 ? lines : lines.slice(0, end);
  const body = head ? [rowOf(head), rowOf(head.map(() => '---')), ...shown] : shown.map((line) => `- ${line}`);
  const rest =
    shown.length < lines.length
      ? `\n\n${counted(lines.length - shown.length, 'more line')} did not fit. \`whyenv diff\` lists all.`
      : '';
  const open = isFolded || lines.length > MOST_OPEN ? '' : ' open';
  return `<details${open}><summary>${title} (${lines.length})</summary>\n\n${body.join('\n')}${rest}\n\n</details>`;
}

/** A diff for a pull request's comment. All of the user's text stands in code spans, so no markup or mention in it is live. */
export function markdownOf(diff: Diff, pathOf: PathOf): string {
  const outline = new Outline(diff, pathOf);
  const rowsOf = (entries: readonly Entry[], noun?: string): string[] =>
    entries.flatMap(({ title, spreads }) =>
      spreads.map((spread) => {
        const reach = [outline.reach(spread.reach, MOST_NAMED, noun), ...outline.notes(spread, MOST_NAMED)];
        return rowOf([
          cell(spread.name),
          cell(spread.before) || '_not set_',
          cell(spread.after) || '_not set_',
          sentence(title),
          reach.map(sentence).join('<br>'),
        ]);
      }),
    );
  const findingLines = (side: Revision, findings: readonly Finding[]): string[] =>
    findings.map(
      (each) =>
        `**${each.severity}** ${sentence(`${outline.place(side, each)} ${each.summary} ${each.remedy ?? ''}`)} ${code(each.rule)}`,
    );
  const containerLines = (isGrave: boolean): string[] =>
    outline
      .containers()
      .filter((each) => each.isGrave === isGrave)
      .flatMap(({ names, message, causes }) =>
        names.map((name) => `${cell(name)} ${sentence(`${message} Edit: ${causes}`)}`),
      );
  const links = outline.links();
  const sections: Section[] = [
    { title: 'Containers that will not start', lines: containerLines(true) },
    {
      title: 'Changed variables and arguments',
      head: ['Name', 'Before', 'After', 'Edit', 'Reaches'],
      lines: rowsOf(outline.entries(false)),
    },
    { title: 'Containers', lines: containerLines(false) },
    {
      title: 'Values of releases whose chart is not at hand',
      head: ['Value', 'Before', 'After', 'Edit', 'Release'],
      lines: rowsOf(outline.valuesEntries(false), 'release'),
    },
    {
      title: 'Edits without effect',
      lines: diff.idleEdits.map((idle) => sentence(`${outline.causes([idle])}: ${outline.idleText(idle, MOST_NAMED)}`)),
    },
    { title: 'New findings', lines: findingLines('after', diff.findings.new) },
    { title: 'Mended findings', lines: findingLines('before', diff.findings.mended), isFolded: true },
    {
      title: 'Caveats: what could not be checked',
      lines: diff.caveats.map((caveat) => sentence(`${outline.place(caveat.side, caveat)} ${caveat.message}`)),
      isFolded: !diff.caveats.every(({ isNear }) => isNear),
    },
  ].filter(({ lines }) => lines.length > 0);

  // Short sections stay whole, and the long ones share what is left.
  const needOf = ({ lines }: Section): number => lines.reduce((sum, line) => sum + sizeOf(line), 0);
  const top = ['### Environment changes', outline.summary(), ...(links ? [sentence(links)] : [])];
  const texts = new Map<Section, string>();
  let room = MOST_BYTES - sizeOf(top.join('\n\n'));
  for (const [index, section] of sections.toSorted((a, b) => needOf(a) - needOf(b)).entries()) {
    const text = sectionText(section, room / (sections.length - index));
    texts.set(section, text);
    room -= sizeOf(text);
  }
  return `${[...top, ...sections.map((section) => texts.get(section))].join('\n\n')}\n`;
}
