import type { Caveat } from '../../../model/caveat.ts';
import { defineRule, type Finding } from '../../../model/finding.ts';
import type { MissingChart } from '../../../model/helm-summary.ts';
import { at } from '../../../model/node.ts';
import { headOriginOf, type Origin, placeOf } from '../../../model/origin.ts';
import { shownFolder } from '../../../model/paths.ts';
import { shellWord } from '../args/split-command.ts';
import { isInRange } from '../chart/dependencies.ts';
import type { Chart } from '../chart/load.ts';
import type { Dependency } from '../chart/metadata.ts';

const missingDependency = defineRule(
  'helm-missing-dependency',
  'error',
  'A chart that `Chart.yaml` names is not in `charts`.',
  'Run `helm dependency build` in the chart, or let `--pull` fetch it.',
);
export const missingChart = defineRule(
  'helm-missing-chart',
  'error',
  'The chart is not among the files.',
  'Add the chart’s folder or its `.tgz`, or let `--pull` fetch it.',
);
const missingValues = defineRule(
  'helm-missing-values',
  'error',
  'A values file is not among the files.',
  'Add the file, or correct its path.',
);

/** Something that a render lacks. */
export interface Lack {
  readonly finding: Finding;
  readonly caveat: Caveat;
  /** In a few words, for the rows that it may change. */
  readonly name: string;
  readonly chart?: MissingChart;
}

/** An address without its user, password and query, which may be secret. */
export const withoutLogin = (address: string): string => address.replace(/(?<=:\/\/)[^/@]*@|\?.*/g, '');

/** Those that `charts` has under no version, which is all that Helm asks of the outermost chart. */
export const absentDependencies = ({ metadata, subcharts }: Chart): Dependency[] =>
  metadata.dependencies.filter(({ name }) => !subcharts.some((each) => each.metadata.name === name));

/** For each dependency that `charts` has only in another version, as after an edit of `Chart.yaml`. */
export function staleCaveats({ metadata, subcharts, folder }: Chart): Caveat[] {
  return metadata.dependencies.flatMap(({ name, version, repository, node }) => {
    const versions = subcharts.flatMap((each) => (each.metadata.name === name ? each.metadata.version : []));
    if (!version || !repository || versions.length === 0 || versions.some((each) => isInRange(version, each)))
      return [];
    const message = `${metadata.name} depends on ${name} ${version}, and is rendered with the ${versions[0]} in its charts folder. \`helm dependency update ${shellWord(shownFolder(folder))}\` fetches the other.`;
    return [{ ...headOriginOf(at(node, 'version') ?? node), message }];
  });
}

export function dependencyLack(
  { name, version, repository, node }: Dependency,
  parent: Chart,
  isOutermost: boolean,
): Lack {
  const folder = shownFolder(parent.folder);
  const command = `helm dependency update ${shellWord(folder)}`;
  const place = headOriginOf(node);
  const what = [`${name} ${version}`.trim(), withoutLogin(repository)].filter(Boolean).join(' from ');
  return {
    name: `chart ${name}`,
    chart: {
      ...place,
      name,
      version: version || undefined,
      repository: withoutLogin(repository) || undefined,
      parent: folder,
      command,
    },
    caveat: {
      ...place,
      message: `The chart ${name}, which ${parent.metadata.name} depends on, is not among the files.`,
    },
    finding: missingDependency({
      at: place,
      severity: isOutermost ? 'error' : 'warning',
      summary: `${parent.metadata.name} depends on ${what}, which is not in its charts folder.${isOutermost ? '' : ' Helm goes on without it.'}`,
      remedy: `Run \`${command}\`, and add the charts folder to the files.`,
      realError: isOutermost ? `found in Chart.yaml, but missing in charts/ directory: ${name}` : undefined,
    }),
  };
}

/** `isFatal` says that Helm would not have the file either. */
export function valuesLack(path: string, at: Origin | undefined, isFatal: boolean): Lack {
  const name = withoutLogin(path);
  const message = `The values file ${name} is not among the files, and it may change any variable.`;
  return {
    name,
    caveat: { ...(at && placeOf(at)), message },
    finding: missingValues({
      at,
      severity: isFatal ? 'error' : 'warning',
      summary: message,
      remedy: 'Add it, or correct its path.',
      realError: isFatal ? `open ${name}: no such file or directory` : undefined,
    }),
  };
}
