import type { Origin } from './model/origin.ts';
import type { Layer, Row } from './report.ts';

/** One link of a chain of builds. Its origin is the object's name, or an entry folder's kustomization. */
export interface Deployer extends Partial<Origin> {
  /** Unique in a report: `HelmRelease/shop/web`. */
  readonly id: string;
  /** `Folder` is the entry folder, with which every chain begins. */
  readonly kind: 'Folder' | 'Kustomization' | 'HelmRelease' | 'Application' | 'ApplicationSet';
  readonly name: string;
  /** Empty for the entry folder. */
  readonly namespace: string;
  /** What it builds: `apps/prod`, `chart podinfo 6.5.0`. */
  readonly detail?: string;
  /** The `id` of the deployer that made this one. */
  readonly parent?: string;
  /** `partial`: some or all of what it deploys is left out, and a caveat says why. */
  readonly state: 'built' | 'partial' | 'failed';
  /** The ids of the containers in its own output. */
  readonly containers: readonly string[];
}

/** One leaf of a release's merged values. Its `name` is its path: `image.tag`, `extraEnv[LOG_LEVEL].value`. */
export interface ValuesRow extends Row {
  /** The variable that it may set: its own key, or the `name` beside it. */
  readonly variable: string;
}

/** How to fetch a chart. */
export interface ChartPull {
  /** The arguments of `helm`, without a destination: `pull`, the chart, and `--repo` and `--version` where known. */
  readonly args: readonly string[];
  /** The folder to unpack into. The chart may stand anywhere among the files. */
  readonly folder: string;
  /** All of it as a shell command, to be run at the top of the repository. */
  readonly command: string;
}

/** A Helm release that a HelmRelease, an Application or an item of `helmCharts` asks for. Its origin is the text that names the chart. */
export interface DeployedRelease extends Partial<Origin> {
  /** Unique in a report. */
  readonly id: string;
  /** The `id` of what deploys it. Empty for an item of `helmCharts` in a build without Flux or Argo CD. */
  readonly deployer: string;
  readonly name: string;
  readonly namespace: string;
  readonly chart: string;
  /** The version or range that is asked for. */
  readonly version?: string;
  /** Without any user name or password. Absent for a chart that is a folder of this repository. */
  readonly repository?: string;
  /** The chart among the files that is used. Absent where there is none. */
  readonly source?: { readonly folder: string; readonly version: string; readonly isStandIn: boolean };
  /** Set where this is a dependency of that release’s chart, which the files lack or have in another version. */
  readonly dependencyOf?: string;
  /** False without a chart, and where the render fails. */
  readonly rendered: boolean;
  /** For a remote chart, unless the files do not say where it is. */
  readonly pull?: ChartPull;
  /** Where `rendered` is false: the sources of its values, weakest first, and what they add up to. */
  readonly layers: readonly Layer[];
  readonly values: readonly ValuesRow[];
}

export interface GitOpsSummary {
  /** Each after its parent; the entry folder is the first. Empty for a kustomization that only has `helmCharts`. */
  readonly deployers: readonly Deployer[];
  readonly releases: readonly DeployedRelease[];
}
