import type { DeployedRelease } from '../../gitops-report.ts';
import { placeOf } from '../../model/origin.ts';
import { sameValue } from '../../model/value.ts';
import type { Report, Row } from '../../report.ts';
import type { Both } from './builds.ts';
import type { Traceable, Tracer } from './causes.ts';
import { valuesOf } from './masking.ts';
import { CHART, type EditedLine, type ValuesChange } from './types.ts';

const NO_CONTAINERS = { before: undefined, after: undefined };

type Setting = Pick<Row, 'value' | 'secret' | 'masked'> & { readonly winner: Traceable };

export const releaseLabel = ({ deployer, name }: DeployedRelease): string => deployer || `helmCharts/${name}`;

/** Each release in both revisions. The id of one of kustomize has its folder and its position, which may both change. */
export function pairReleases({ before, after }: Both<Report>): Partial<Both<DeployedRelease>>[] {
  const byKey = ({ gitops }: Report): Map<string, DeployedRelease> =>
    new Map(
      gitops?.releases.map((each) => [
        /#\d+$/.test(each.id) ? `${releaseLabel(each)} ${each.name} ${each.chart}` : each.id,
        each,
      ]),
    );
  const [was, is] = [byKey(before), byKey(after)];
  return Array.from(new Set([...is.keys(), ...was.keys()]), (key) => ({ before: was.get(key), after: is.get(key) }));
}

function settingsOf(release: DeployedRelease | undefined): Map<string, Setting> {
  if (!release) return new Map();
  const value = [release.chart, release.version].filter(Boolean).join(' ');
  return new Map<string, Setting>([
    [CHART, { value, winner: { ...placeOf(release), value } }],
    ...release.values.map((row) => [row.name, row] as const),
  ]);
}

/** An item without an edited line has moved in its list, for the same cause as the others. */
function withCausesOfList(change: ValuesChange, all: readonly ValuesChange[]): ValuesChange {
  const list = change.causes.length === 0 ? /^.*?\[(?=\d)/.exec(change.name)?.[0] : undefined;
  const other = list && all.find(({ name, causes }) => name.startsWith(list) && causes.length > 0);
  return other ? { ...change, causes: other.causes } : change;
}

/** The changes to the chart and the values of each release that neither revision renders. */
export function valuesChanges(
  build: string,
  reports: Both<Report>,
  tracer: Tracer,
  includeSecrets: boolean,
): ValuesChange[] {
  return pairReleases(reports).flatMap((pair) => {
    const either = pair.after ?? pair.before;
    if (!either || pair.before?.rendered || pair.after?.rendered) return [];
    const [was, is] = [settingsOf(pair.before), settingsOf(pair.after)];
    const changes = [...new Set([...is.keys(), ...was.keys()])].flatMap((name): ValuesChange[] => {
      const [before, after] = [was.get(name), is.get(name)];
      if (before && after && sameValue(before.value, after.value)) return [];
      const traced = tracer.between(NO_CONTAINERS, { before: before?.winner, after: after?.winner });
      const version = name === CHART ? pair.after?.version : undefined;
      const isItem = /\[\d+\]/.test(name);
      const around = (): EditedLine[] =>
        version
          ? tracer.writing(version)
          : [...tracer.above('after', after?.winner, isItem), ...tracer.above('before', before?.winner, isItem)];
      const causes = tracer.telling(traced.length > 0 ? traced : around());
      const change = before && after ? 'changed' : after ? 'added' : 'removed';
      return [
        { build, release: releaseLabel(either), name, change, ...valuesOf(before, after, includeSecrets), causes },
      ];
    });
    return changes.map((change) => withCausesOfList(change, changes));
  });
}
