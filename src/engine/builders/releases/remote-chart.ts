import rcompare from 'semver/functions/rcompare.js';
import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';
import validRange from 'semver/ranges/valid.js';
import type { ChartPull, DeployedRelease } from '../../gitops-report.ts';
import { derived } from '../../model/caches.ts';
import type { Caveat } from '../../model/caveat.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import type { Origin } from '../../model/origin.ts';
import { baseName, isWithin, joinPath, shownFolder } from '../../model/paths.ts';
import type { BuildContext } from '../builder.ts';
import type { ChartInfo, ChartRenderer } from '../chart-renderer.ts';

const otherVersion = defineRule(
  'stand-in-chart-version',
  'warning',
  'A chart among the files stands in for a remote one of another version.',
  'Fetch the version that the release asks for, with `helm pull` or `--pull`.',
);

/** The folder for charts that are no part of the repository, such as pulled ones. No deployer's scan finds it. */
export const FETCHED_CHARTS = '.charts';

/** A chart as a release asks for it. */
export interface AskedChart {
  readonly name: string;
  /** A version or a range or, in a registry, any tag or a digest. */
  readonly version?: string;
  /** An `https://` or `oci://` address, without the chart's name. */
  readonly repository?: string;
  /** The folder to unpack it into, where the program that asks for it looks in one. */
  readonly home?: string;
  /** True where another chart asks for it, so that it may be a library. */
  readonly isDependency?: boolean;
  /** The text that names it. */
  readonly at: Origin | undefined;
}

/** The chart that a release asks for, and the one that the files have. */
export interface FoundChart extends AskedChart, Pick<DeployedRelease, 'source' | 'pull'> {
  readonly findings: readonly Finding[];
  readonly caveats: readonly Caveat[];
}

/** An address as it may be shown: without a user, a password or a query, any of which may be a token. */
export const shownUrl = (url: string): string => url.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/s, '');

export const rendererOf = ({ builders }: BuildContext): ChartRenderer | undefined =>
  builders.get('helm') as ChartRenderer | undefined;

export const chartsOf = derived(
  (context: BuildContext): readonly ChartInfo[] => rendererOf(context)?.charts(context) ?? [],
);

const isDigest = (version: string): boolean => /^sha256:[\da-f]{64}$/.test(version);
/** As in the name that helm gives the archive. A chart's own files do not tell its digest. */
const digestMark = (digest: string): string => `@${digest.replace(':', '-')}`;

function fits({ version, folder }: ChartInfo, wanted: string | undefined): boolean {
  if (wanted && isDigest(wanted)) return folder.includes(digestMark(wanted));
  return !wanted || version === wanted || satisfies(version, wanted.replaceAll(',', ' '));
}

/** A mirror may keep a chart under another name, and then the archive that helm pulls has that one. */
function isNamed({ name, version, folder }: ChartInfo, wanted: string): boolean {
  const archive = isWithin(folder, FETCHED_CHARTS) ? baseName(folder) : '';
  return name === wanted || archive === `${wanted}-${version}` || archive.startsWith(`${wanted}@`);
}

/** The newest chart of that name which fits, or else the newest. */
export function standInFor({ name, version, isDependency }: AskedChart, context: BuildContext): ChartInfo | undefined {
  const named = chartsOf(context)
    .filter((chart) => isNamed(chart, baseName(name)) && (isDependency || !chart.isLibrary))
    // A chart that wraps another is often named after it.
    .filter((chart) => !chart.absent.some((each) => each.name === chart.name))
    .sort((a, b) => rcompare(valid(a.version) ?? '0.0.0', valid(b.version) ?? '0.0.0'));
  return named.find((chart) => fits(chart, version)) ?? named[0];
}

const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** Nothing where the files' text is no plain address and name, so that it can never pass for a flag or a local path. */
export function pullOf({ name, version = '', repository, home }: AskedChart): ChartPull | undefined {
  const isPinned = isDigest(version) && repository?.startsWith('oci:');
  const isPlain =
    /^\w[\w./-]*$/.test(name) && !name.includes('..') && (isPinned || /^(?!-)[\w .+*^~<>=!|,-]*$/.test(version));
  if (!isPlain || !repository || !/^(?:https?|oci):\/\/[\w.:/~%+-]+$/.test(repository)) return undefined;
  const chart = repository.startsWith('oci:')
    ? [`${repository.replace(/\/$/, '')}/${name}${isPinned ? `@${version}` : ''}`]
    : [name, '--repo', repository];
  // helm refuses a tag that is no version, such as `latest`, so its newest version stands in.
  const isTag = repository.startsWith('oci:') && /^[a-z]/i.test(version) && !validRange(version);
  const args = ['pull', ...chart, ...(version && version !== '*' && !isTag ? ['--version', version] : [])];
  const isInside = home !== undefined && /^\w[\w./+@-]*$/.test(home) && !home.includes('..');
  const suffix = isPinned ? digestMark(version) : `-${valid(version) ? version : 'latest'}`;
  const folder = isInside ? home : `charts/${baseName(name)}${suffix}`;
  return { args, folder, command: ['helm', ...args, '--untar', '--untardir', folder].map(shellWord).join(' ') };
}

/** Looks for a chart that stands in for one of a Helm repository. `who` begins a sentence: `HelmRelease web`. */
export function findRemoteChart(who: string, asked: AskedChart, context: BuildContext): FoundChart {
  const { name, version, at } = asked;
  const shown = { ...asked, repository: asked.repository && shownUrl(asked.repository) };
  const pull = pullOf(shown);
  const chart = standInFor(asked, context);
  if (!chart) {
    const remedy = pull ? `Fetch it: ${pull.command}` : 'Add it to the files.';
    const lack = asked.isDependency ? `depends on ${name}, which is` : `is not rendered: the chart ${name} is`;
    const message = `${who} ${lack} not among the files, so its containers are not shown. ${remedy}`;
    return { ...shown, pull, findings: [], caveats: [{ ...at, message, containers: [] }] };
  }
  const source = { folder: shownFolder(joinPath('', chart.folder)), version: chart.version, isStandIn: true };
  if (fits(chart, version)) return { ...shown, pull, source, findings: [], caveats: [] };
  const summary = `${who} asks for ${name} ${version}, and ${source.folder}, which stands in for it, is ${chart.version}.`;
  const finding = otherVersion({ at, summary, remedy: pull && `Fetch that version: ${pull.command}` });
  return {
    ...shown,
    pull,
    source,
    findings: [finding],
    caveats: [{ ...at, message: `${summary} The two may differ.` }],
  };
}
