import type { Finding, Fix } from '../model/finding.ts';
import type { HelmRelease, HelmSummary } from '../model/helm-summary.ts';
import { isWithin, joinPath } from '../model/paths.ts';

/** A chart's templates and defaults, but not the user's values files that lie in its folder. */
function isOfChart(file: string, { chart, layers }: HelmRelease): boolean {
  if (!chart) return false;
  const folder = joinPath('', chart.folder);
  const isDefaults = layers.some(({ kind, path }) => path === file && (kind === 'chart' || kind === 'subchart'));
  return (
    isDefaults ||
    ['templates', 'charts', 'files', 'Chart.yaml'].some((part) => isWithin(joinPath('', file), joinPath(folder, part)))
  );
}

const placeKey = ({ rule, file, line, column }: Finding): string => [rule, file, line, column].join('\n');

/**
 * The later stages do not know that a chart printed what they see. Their fixes must not edit the chart, and where the
 * builder has told the same fault with the template behind it, that is the one to keep.
 */
export function fittedToCharts(findings: readonly Finding[], helm: HelmSummary | undefined): readonly Finding[] {
  if (!helm?.releases.length) return findings;
  const retold = new Set(findings.filter(({ related }) => related).map(placeKey));
  const editsChart = ({ edits }: Fix): boolean =>
    edits.some(({ file }) => helm.releases.some((release) => isOfChart(file, release)));
  return findings.flatMap((finding) => {
    if (!finding.related && retold.has(placeKey(finding))) return [];
    if (!finding.fixes?.some(editsChart)) return [finding];
    const { fixes, ...rest } = finding;
    const kept = fixes.filter((fix) => !editsChart(fix));
    return [kept.length > 0 ? { ...rest, fixes: kept } : rest];
  });
}
