import type { Finding } from '../../../engine/model/finding.ts';
import { counted } from '../../../engine/model/prose.ts';
import type { Diff, Revision } from '../../../engine/query/diff/index.ts';
import { findingLine, valuePieces } from '../pieces.ts';
import { type Line, type Piece, type Style, styled } from '../terminal.ts';
import { type Entry, Outline, type PathOf, SIGNS, type Spread } from './outline.ts';

const STYLES: Readonly<Record<Spread['change'], Style>> = { added: 'green', removed: 'red', changed: 'yellow' };
const MOST_NAMED = 4;
const MOST_FAR_CAVEATS = 3;

function changePieces({ name, change, before, after, dependsOn }: Spread): Piece[] {
  // Both sides of what only may change can have one label.
  const sides = dependsOn && JSON.stringify(before) === JSON.stringify(after) ? [after] : [before, after];
  const values = sides.flatMap((value) => (value === undefined ? [] : [valuePieces(value)]));
  return [
    '  ',
    styled(STYLES[change], `${SIGNS[change]} ${name}`),
    '  ',
    ...values.flatMap((each, at) => (at > 0 ? [' → ', ...each] : each)),
  ];
}

/** A diff for a terminal, by the edited lines that cause each change. */
export function textOf(diff: Diff, pathOf: PathOf, isAll: boolean): Line[] {
  const outline = new Outline(diff, pathOf);
  const most = isAll ? Number.POSITIVE_INFINITY : MOST_NAMED;
  const entryLines = ({ title, spreads }: Entry, noun?: string): Line[] => [
    [styled('bold', title)],
    ...spreads.flatMap((spread) => [
      changePieces(spread),
      [styled('dim', `      in ${outline.reach(spread.reach, most, noun)}`)],
      ...outline.notes(spread, most).map((note) => [styled('magenta', `      ${note}`)]),
    ]),
  ];
  const section = (title: string, lines: readonly Line[]): Line[] =>
    lines.length > 0 ? [[styled('cyan', title)], ...lines] : [];
  const findingLines = (side: Revision, findings: readonly Finding[]): Line[] => {
    const shown = findings.filter(({ severity }) => isAll || severity !== 'info');
    const lines = shown.map((finding) => ['  ', ...findingLine({ pathOf: (file) => pathOf(side, file) }, finding)]);
    return shown.length < findings.length
      ? [...lines, `  ${counted(findings.length - shown.length, 'note')}, which --all lists.`]
      : lines;
  };
  const far = diff.caveats.filter(({ isNear }) => !isNear);
  const caveats = isAll || far.length <= MOST_FAR_CAVEATS ? diff.caveats : diff.caveats.filter(({ isNear }) => isNear);
  const rest = diff.caveats.length - caveats.length;
  const links = isAll ? undefined : outline.links();
  const blocks: Line[][] = [
    ...outline
      .containers()
      .map(({ names, message, causes, isGrave }) => [
        [styled('bold', causes)],
        ...names.map((name) => ['  ', styled(isGrave ? 'red' : 'yellow', name), ` ${message}`]),
      ]),
    ...outline.entries(isAll).map((entry) => entryLines(entry)),
    links ? [links] : [],
    section(
      'Values of releases whose chart is not at hand, so that their containers are not known:',
      outline.valuesEntries(isAll).flatMap((entry) => entryLines(entry, 'release')),
    ),
    diff.idleEdits.map((idle) => [
      styled('bold', `${outline.causes([idle])}: `),
      styled('yellow', outline.idleText(idle, most)),
    ]),
    section('New findings:', findingLines('after', diff.findings.new)),
    section('Mended findings:', findingLines('before', diff.findings.mended)),
    section('Caveats:', [
      ...caveats.map((caveat) => [
        '  ',
        styled('bold', `${outline.place(caveat.side, caveat) || 'whyenv'}: `),
        caveat.message,
      ]),
      ...(rest > 0 ? [`  ${counted(rest, 'caveat')} about files that are not edited, which --all lists.`] : []),
    ]),
    [outline.summary()],
  ];
  return blocks.filter(({ length }) => length > 0).flatMap((block, index) => (index > 0 ? ['', ...block] : block));
}
