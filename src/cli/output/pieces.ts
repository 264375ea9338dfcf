import { FETCHED_CHARTS } from '../../engine/builders/releases/remote-chart.ts';
import type { Finding, Severity } from '../../engine/model/finding.ts';
import { HELM_ARGS } from '../../engine/model/helm-summary.ts';
import type { Origin } from '../../engine/model/origin.ts';
import { MASK } from '../../engine/model/secrecy.ts';
import { partsOf, type Value, valueText } from '../../engine/model/value.ts';
import { labelOf } from '../../engine/query/label.ts';
import type { Container } from '../../engine/report.ts';
import type { Input } from '../input/index.ts';
import { argumentAt } from './helm-argument.ts';
import { escaped, type Line, type Piece, type Style, styled, textOf } from './terminal.ts';

const SEVERITY_STYLES: Readonly<Record<Severity, Style>> = { error: 'red', warning: 'yellow', info: 'cyan' };
/** A longer cell pushes only its own line to the right. */
const WIDEST_COLUMN = 44;

/** What is needed to name a place as the user knows it. */
export type Places = Pick<Input, 'pathOf'> & Partial<Pick<Input, 'scenario'>>;

/** `file:line`, or the flag that a place in `helmArgs` stands for. */
export function placeIn({ pathOf, scenario }: Places, at: Partial<Origin> | undefined): string {
  if (at?.file === undefined) return '';
  const args = at.file === HELM_ARGS ? scenario?.settings?.helmArgs : undefined;
  return args ? argumentAt(args, at, pathOf) : `${pathOf(at.file)}:${at.line}`;
}

/** A path that begins with a dot, without the sentence's punctuation after it. */
const DOTTED_PATH = /(?<![\w/.-])\.[^\s:,;)'"`]*[^\s:,;)'"`.]/g;

/** Names each chart from outside the repository by where it came from, since its folder is only the scenario's. */
export const withFetchedCharts = ({ pathOf }: Places, text: string): string =>
  text.replace(DOTTED_PATH, (path) => (path.startsWith(`${FETCHED_CHARTS}/`) ? pathOf(path) : path));

/** An engine's sentence, with each `file:line` and each fetched chart in it as the shell knows it. */
export function withPlaces(places: Places, text: string): string {
  const files = places.scenario?.files ?? {};
  const placed = text.replace(/(?<![^\s(`])([^\s(`]+):(\d+)\b/g, (whole, file: string, line: string) =>
    file === HELM_ARGS || Object.hasOwn(files, file) ? placeIn(places, { file, line: Number(line) }) : whole,
  );
  return withFetchedCharts(places, placed);
}

const PROSE = new Set(['message', 'summary', 'remedy', 'reason', 'detail', 'folder', 'path']);

/** For `JSON.stringify`: does the same to the fields that are whyenv's own words, and never to a user's value. */
export const withFetchedChartsIn = (places: Places, key: string, value: unknown): unknown =>
  typeof value === 'string' && PROSE.has(key) ? withFetchedCharts(places, value) : value;

/** ` (file:line)`, or nothing where no file is behind the thing. */
export function aside(input: Input, at: Partial<Origin> | undefined, lead = ''): Piece {
  const helm = at?.helmSource ? `, from ${at.helmSource}` : '';
  return at?.file === undefined ? '' : styled('dim', ` (${lead}${placeIn(input, at)}${helm})`);
}

/** A value as it is or, where that would mislead, as a JSON string. */
export function valuePieces(value: Value): Piece[] {
  if (typeof value === 'string' && /^[!#-~](?:[ -~]*[!-~])?$/.test(value)) return [value];
  const text = valueText(value);
  const isQuoted = text === '' || text !== text.trim() || text.startsWith('"') || escaped(text) !== text;
  const pieces = partsOf(value).map((part) => {
    if (typeof part !== 'string') return styled('magenta', `‹${part.unknown}›`);
    return isQuoted ? part.replace(/["\\]/g, '\\$&') : part;
  });
  return isQuoted ? ['"', ...pieces, '"'] : pieces;
}

/** The mask, with the white space at the value's ends: a stray newline is the commonest fault of a secret. */
export function masked(text: string): string {
  const [head, tail] = [text.length - text.trimStart().length, text.trimEnd().length];
  return tail === 0 ? text : `${text.slice(0, head)}${MASK}${text.slice(tail)}`;
}

export function heading(input: Input, container: Container): Line {
  const { status, role } = container;
  const state = styled(status === 'starts' ? 'green' : 'red', status);
  return [
    styled('bold', labelOf(container)),
    role === 'regular' ? '' : ` (${role})`,
    '  ',
    state,
    aside(input, container),
  ];
}

export function findingLine(input: Places, finding: Finding): Piece[] {
  const { severity, message, rule, helmSource } = finding;
  const place = placeIn(input, finding) || 'whyenv';
  const tags = ` [${rule}]${helmSource ? ` (from ${helmSource})` : ''}`;
  return [
    styled('bold', `${place}: `),
    styled(SEVERITY_STYLES[severity], severity),
    `: ${withPlaces(input, message)}`,
    styled('dim', tags),
  ];
}

const widthOf = (cell: readonly Piece[]): number => escaped(textOf(cell)).length;

/** What stands before a cell, by the room that the cell to its left leaves. */
const GAPS = Array.from({ length: WIDEST_COLUMN + 1 }, (_, room) => ' '.repeat(2 + room));

/** Lines up rows of cells. */
export function columns(rows: readonly (readonly (readonly Piece[])[])[]): Line[] {
  const widest: number[] = [];
  // The last cell of a line needs no padding, and in the last column not even a width.
  const padded = rows.reduce((most, cells) => Math.max(most, cells.length - 1), 0);
  const measure = (cell: readonly Piece[], index: number): number => {
    const width = index < padded ? widthOf(cell) : 0;
    widest[index] = Math.max(widest[index] ?? 0, width > WIDEST_COLUMN ? 0 : width);
    return width;
  };
  const widths = rows.map((cells) => cells.map(measure));
  return rows.map((cells, row) => {
    const line: Piece[] = [];
    let gap = 0;
    cells.forEach((cell, index) => {
      line.push(GAPS[gap] ?? '', ...cell);
      gap = Math.max(0, (widest[index] ?? 0) - (widths[row]?.[index] ?? 0));
    });
    return line;
  });
}

/** Blocks of lines, with an empty line between those that have any. */
export function paragraphs(blocks: readonly Iterable<Line>[]): Line[] {
  const filled = blocks.map((block) => [...block]).filter(({ length }) => length > 0);
  return filled.flatMap((block, index) => (index > 0 ? ['', ...block] : block));
}
