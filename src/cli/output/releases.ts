import type { DeployedRelease, Deployer, ValuesRow } from '../../engine/gitops-report.ts';
import { counted } from '../../engine/model/prose.ts';
import { chainTo } from '../../engine/query/deployed-by.ts';
import type { Candidate, Report } from '../../engine/report.ts';
import type { Input } from '../input/index.ts';
import { aside, columns, valuePieces } from './pieces.ts';
import { type Line, type Piece, styled } from './terminal.ts';

/** The chain of builds that leads to something, outermost first. */
export function chainLines(input: Input, chain: readonly Deployer[]): Line[] {
  return chain.map((link, index) => {
    const { kind, namespace, name, detail } = link;
    const title = kind === 'Folder' ? input.pathOf(name) : `${kind} ${namespace}/${name}${detail ? `, ${detail}` : ''}`;
    return [index === 0 ? '  Deployed from ' : '    by ', title, kind === 'Folder' ? '' : aside(input, link)];
  });
}

export const releaseHeading = (input: Input, release: DeployedRelease): Line => [
  styled('bold', `${release.namespace} / Helm release ${release.name}`),
  '  ',
  styled('magenta', 'not rendered'),
  aside(input, release),
];

/** Why a release is not rendered, and what would render it. */
export function lackLines({ caveats }: Report, release: DeployedRelease): Line[] {
  const { chart, version, source, pull, file, line } = release;
  if (source) return ['  Its chart does not render. The findings and caveats say why.'];
  if (!pull) return caveats.flatMap((each) => (each.file === file && each.line === line ? `  ${each.message}` : []));
  return [
    `  These are values, not variables: the chart ${[chart, version].join(' ').trim()} is not among the files. --pull fetches it, or:`,
    [styled('cyan', `    ${pull.command}`)],
  ];
}

/** A release's merged values, each above those that it beat. */
export function releaseLines(input: Input, report: Report, release: DeployedRelease): Line[] {
  const sourceOf = (candidate: Candidate): Piece[] => [candidate.source, aside(input, candidate)];
  const rowsOf = ({ name, value, winner, shadowed }: ValuesRow): Piece[][][] => [
    [[styled('bold', name)], valuePieces(value), sourceOf(winner)],
    ...shadowed.map((each) => [[styled('dim', `  ${each.fate}`)], valuePieces(each.value), sourceOf(each)]),
  ];
  const titles = ['KEY', 'VALUE', 'LAYER'].map((title) => [styled('dim', title)]);
  return [
    releaseHeading(input, release),
    ...(release.values.length > 0 ? columns([titles, ...release.values.flatMap(rowsOf)]) : ['  It sets no value.']),
    ...lackLines(report, release),
  ];
}

export const releaseChain = (input: Input, report: Report, { deployer }: DeployedRelease): Line[] =>
  chainLines(input, chainTo(report, deployer));

/** One line in place of a caveat for each release. */
export function unrenderedLines({ isPulled }: Input, releases: readonly DeployedRelease[]): Line[] {
  if (releases.length === 0) return [];
  const [are, its] = releases.length === 1 ? ['is', 'its'] : ['are', 'their'];
  const remedy = !isPulled && releases.some(({ pull, source }) => pull && !source) ? ' --pull fetches the charts.' : '';
  const text = `: ${counted(releases.length, 'Helm release')} ${are} not rendered, so ${its} containers are not known. whyenv resolve lists ${its} values.${remedy}`;
  return [[styled('bold', 'whyenv: '), styled('magenta', 'caveat'), text]];
}
