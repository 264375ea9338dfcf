import type { Finding } from '../../engine/model/finding.ts';
import { byText, counted, listed } from '../../engine/model/prose.ts';
import type { Candidate, Container } from '../../engine/report.ts';
import type { Input } from '../input/index.ts';
import { aside, columns, heading, valuePieces } from './pieces.ts';
import { type Line, type Piece, styled } from './terminal.ts';

const HEADINGS = ['VARIABLE', 'VALUE', 'SOURCE'].map((title) => [styled('dim', title)]);

function sourceOf(input: Input, { layers }: Container, candidate: Candidate): Piece[] {
  const { source, layerId } = candidate;
  const title = layers.find(({ id }) => id === layerId)?.title ?? candidate.layer;
  // A kustomize layer is titled with its folder, which the file's path mostly shows already.
  const isPlain = source.includes(title) || layerId === 'service' || candidate.file?.startsWith(`${title}/`);
  return [isPlain ? source : `${title}: ${source}`, aside(input, candidate)];
}

/** One container's variables, each above the candidates that it beat. Harmless Service links are only counted. */
export function tableLines(
  input: Input,
  container: Container,
  findings: readonly Finding[],
  isUnfolded: boolean,
): Line[] {
  const { env, unset, counts, words, openSources, notes } = container;
  const named = new Set(findings.map(({ variable }) => variable));
  const shown = env.filter(({ link, name }) => isUnfolded || !link || named.has(name));
  const loser = (candidate: Candidate): Piece[][] => [
    [styled('dim', `  ${candidate.fate}`)],
    candidate.fate === 'skipped' ? [] : valuePieces(candidate.value),
    sourceOf(input, container, candidate),
  ];
  const rows: Piece[][][] = [HEADINGS];
  for (const row of shown.sort((a, b) => Number(a.link) - Number(b.link) || byText(a.name, b.name))) {
    const { name, value, winner, shadowed, mayBeOverriddenBy } = row;
    const source = sourceOf(input, container, winner);
    if (mayBeOverriddenBy) source.push(styled('magenta', `, unless ${listed(mayBeOverriddenBy)} has it`));
    rows.push([[styled('bold', name)], valuePieces(value), source]);
    for (const candidate of shadowed) rows.push(loser(candidate));
  }
  for (const { name, candidates } of unset) {
    rows.push([[styled('bold', name)], [styled('yellow', '(not set)')]]);
    for (const candidate of candidates) rows.push(loser(candidate));
  }
  const folded = counts.variables - shown.length;
  return [
    heading(input, container),
    ...columns(rows),
    ...(folded > 0 ? [[styled('dim', `  and ${counted(folded, 'Service link')}, which --all lists`)]] : []),
    ...openSources.map((open) => [styled('magenta', `  ${open.reason} It may set more.`), aside(input, open)]),
    ...words.map(({ field, value }, index) => {
      const position = index - words.findIndex((word) => word.field === field);
      return [styled('dim', `  ${field}[${position}]  `), ...valuePieces(value)];
    }),
    ...notes.map(({ title, text }) => [styled('cyan', `  ${title}`), text ? `: ${text}` : '']),
  ];
}
