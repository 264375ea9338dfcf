import type { Caveat } from '../model/caveat.ts';
import type { Finding } from '../model/finding.ts';
import type { HelmRelease } from '../model/helm-summary.ts';
import type { Manifest } from '../model/manifest.ts';
import type { MapNode, Scalar } from '../model/node.ts';
import type { Origin } from '../model/origin.ts';
import type { Container } from '../report.ts';
import type { BuildContext, Builder, BuildInput } from './builder.ts';

export type SetFlag = '--set-json' | '--set' | '--set-string' | '--set-file' | '--set-literal';

interface Titled {
  /** The heading and second line of the layer's column. */
  readonly title: string;
  readonly detail?: string;
}

/** A values file among the scenario's files, by its path in `FileSet`. One that is absent gives a caveat. */
export interface ValuesFile {
  readonly kind: 'file';
  readonly path: string;
  /** The text that names the file. */
  readonly at?: Origin;
}

/** Values that stand inside another object, such as a HelmRelease's `spec.values`. */
export interface InlineValues extends Titled {
  readonly kind: 'inline';
  readonly values: MapNode;
}

/** What follows one `--set` flag or one of its kin: `a.b=1,c[0]=x`. */
export interface Assignments extends Titled {
  readonly kind: 'flag';
  readonly flag: SetFlag;
  readonly text: string;
  /** Where it is written. Each value gets this place and its `secret`; its own range, where the texts are the same. */
  readonly from: Scalar;
}

export type ValuesLayer = ValuesFile | InlineValues | Assignments;

/** A folder of the files that takes the place of a dependency. */
export interface Subchart {
  /** Inside the chart: `charts/redis`. */
  readonly path: string;
  readonly folder: string;
}

export interface ChartRequest {
  /** The folder that holds `Chart.yaml`, as in `FileSet`. */
  readonly chart: string;
  readonly name: string;
  readonly namespace: string;
  /** Weakest first, and applied in just this order. */
  readonly values: readonly ValuesLayer[];
  /** Paths in `FileSet` of files that together take the place of the chart's own `values.yaml`. */
  readonly chartValuesFiles?: readonly string[];
  /** True where the chart's own values are also passed with `-f`, below `values`, so that their nulls count as the user's. */
  readonly repeatsDefaults?: boolean;
  /**
   * Present where the dependencies are fetched before Helm runs: those of them that the files have. Any other of a Helm
   * repository is left out without a word.
   */
  readonly subcharts?: readonly Subchart[];
  /** What `lookup` finds. */
  readonly present: readonly Manifest[];
  /** True where `lookup` would ask a cluster, which may hold more than `present`. */
  readonly looksUp?: boolean;
  /** The release of Helm. Default: the `helm` setting. */
  readonly helm?: string;
  /** Default: the `kubernetes` setting, or else what that release of Helm assumes. */
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  /** True where Helm asks a cluster, whose API versions list built-in kinds too, as in `apps/v1/Deployment`. */
  readonly hasCluster?: boolean;
  readonly isUpgrade?: boolean;
  readonly includeCrds?: boolean;
  readonly skipHooks?: boolean;
  readonly skipTests?: boolean;
  readonly skipSchemaValidation?: boolean;
  /** Default: what that release of Helm does. */
  readonly serverSideApply?: boolean;
  /** The text that asks for the release, for faults that have no place in the chart. */
  readonly at?: Origin;
}

export interface RenderedChart {
  /** In the order of `helm template`, each with the release's namespace as its default. Empty where Helm fails. */
  readonly manifests: readonly Manifest[];
  readonly findings: readonly Finding[];
  readonly caveats: readonly Caveat[];
  readonly failed: boolean;
  /** The dependencies that a condition or a tag switches off, each as the keys that lead to its values. */
  readonly switchedOff: readonly (readonly string[])[];
  /** What can be said only once the kubelet has run. `release` belongs in the report's `helm.releases`. */
  summarize(containers: readonly Container[]): { readonly findings: readonly Finding[]; readonly release: HelmRelease };
}

export interface ChartDependency {
  readonly name: string;
  readonly alias: string;
  readonly version: string;
  readonly repository: string;
  readonly at: Origin | undefined;
}

/** A chart among the files that is no other chart's dependency. */
export interface ChartInfo {
  readonly folder: string;
  readonly name: string;
  readonly version: string;
  readonly isLibrary: boolean;
  /** The dependencies that its `charts` folder lacks. */
  readonly absent: readonly ChartDependency[];
}

/** What `context.builders.get('helm')` gives. It is loaded whenever a `Chart.yaml` is among the files. */
export interface ChartRenderer extends Builder {
  charts(context: BuildContext): readonly ChartInfo[];
  /** The files of a chart and of its dependencies, without values files from outside. */
  chartInputs(folder: string, context: BuildContext): readonly BuildInput[];
  /** Never throws on bad input. A request that equals an earlier one gives the same result again. */
  render(request: ChartRequest, context: BuildContext): RenderedChart;
}
