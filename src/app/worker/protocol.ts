import type { DeployedRelease, Deployer, ValuesRow } from '../../engine/gitops-report.ts';
import type { Caveat } from '../../engine/model/caveat.ts';
import type { Finding, Severity } from '../../engine/model/finding.ts';
import type { MissingChart } from '../../engine/model/helm-summary.ts';
import type { Origin } from '../../engine/model/origin.ts';
import type { Build, Container, KustomizeSummary, Layer, Report, Row, UnsetRow } from '../../engine/report.ts';
import type { Scenario, Settings, View } from '../../engine/scenario.ts';

/** Long lists cross from the worker a few pages at a time. */
export const PAGE_SIZE = 50;

/** The part of a long list that is on screen, or near it. */
export interface Slice<Item> {
  readonly total: number;
  /** The index of the first of `items`. */
  readonly start: number;
  readonly items: readonly Item[];
}

/** A page of a list, with the one before and the two after it. */
export function sliceAround<Item>(all: readonly Item[], page: number): Slice<Item> {
  const start = Math.max(0, Math.min(page, Math.floor(all.length / PAGE_SIZE)) - 1) * PAGE_SIZE;
  return { total: all.length, start, items: all.slice(start, start + 4 * PAGE_SIZE) };
}

export interface TableQuery {
  readonly filter: string;
  readonly conflictsOnly: boolean;
  /** The id of a layer, to show only the rows that it has a candidate for. */
  readonly layer?: string;
  /** Whether the harmless Service links are unfolded. */
  readonly linksOpen: boolean;
  readonly page: number;
}

/** One line of the table. `severity` is that of the worst finding about the variable. */
export type TableLine =
  | { readonly type: 'set'; readonly row: Row & Partial<ValuesRow>; readonly severity?: Severity }
  | { readonly type: 'unset'; readonly row: UnsetRow; readonly severity?: Severity }
  | { readonly type: 'links'; readonly count: number; readonly open: boolean };

export interface Column extends Layer {
  /** The numbers of rows in which it has the winner, and in which it has only losers. */
  readonly wins: number;
  readonly loses: number;
}

export type ChainLink = Omit<Deployer, 'containers'>;

/** Rows with their layers, as far as the page draws them. */
export interface Rows {
  readonly columns: readonly Column[];
  readonly lines: Slice<TableLine>;
  /** The view's open row, where it is among the lines. */
  readonly open?: { readonly name?: string; readonly index: number };
  /** The length of the longest name among the lines, so that the column keeps its width while they scroll. */
  readonly longestName: number;
  /** The builds that lead here, outermost first. It is empty outside Flux and Argo CD. */
  readonly chain: readonly ChainLink[];
}

/** The merged values of a release that is not rendered. */
export interface ValuesTable extends Rows {
  readonly release: Omit<DeployedRelease, 'layers' | 'values'>;
  readonly counts: { readonly values: number; readonly conflicts: number };
}

export type ReleaseSummary = Pick<DeployedRelease, 'id' | 'deployer' | 'name' | 'namespace' | 'chart' | 'version'>;

export interface Table extends Rows {
  readonly container: Omit<Container, 'env' | 'ownEnv' | 'unset' | 'layers'>;
  /** The filter, where it reads as a question about a name that the container does not get. */
  readonly asked?: string;
  /** True where the container's document is half typed, and this is its last readable state. */
  readonly stale: boolean;
}

export interface ContainerSummary
  extends Pick<Container, 'id' | 'namespace' | 'kind' | 'workload' | 'variant' | 'container' | 'role' | 'status'> {
  readonly conflicts: number;
  /** Whether it has more than the runtime and Services give every container. */
  readonly hasOwnVariables: boolean;
  /** Its errors and warnings. */
  readonly problems: number;
}

export interface Overview {
  readonly containers: readonly ContainerSummary[];
  /** The id of the container or release whose table is shown: the view's, or else the one most worth a look. */
  readonly chosen?: string;
  /** Where the reader wrote it: for a chart that Flux or Argo CD renders, the object that asks for the release. */
  readonly place?: Origin;
  readonly systems: readonly string[];
  readonly builds: readonly Build[];
  readonly build: Build;
  readonly failed: boolean;
  /** How many values files and flags the chart on screen is given. */
  readonly valuesSources: number;
  /** The chart that a helm command names, and the dependencies that any chart lacks. */
  readonly missingCharts: readonly MissingChart[];
  /** The names of the remote charts that releases ask for and that are not among the files in that version. */
  readonly remoteCharts: readonly string[];
  /** Files that look like a chart's values, where the files hold no chart. */
  readonly chartlessValues: readonly string[];
  readonly kustomize?: Omit<KustomizeSummary, 'references' | 'files'> & { readonly references: number };
  readonly findings: Readonly<Record<Severity, number>>;
  readonly caveats: number;
  /** Whether a caveat says that there may be containers which are not listed. */
  readonly mayLackContainers: boolean;
  /** Under Flux or Argo CD, the number of releases that are not rendered. */
  readonly unrendered?: number;
}

/** What the inspector draws. */
export interface Screen {
  readonly overview: Overview;
  readonly table?: Table;
  /** In place of `table`, where a release that is not rendered is chosen. */
  readonly values?: ValuesTable;
  /** The first findings about the chosen container, or about no container at all. */
  readonly findings: Slice<Finding>;
  /** The first caveats that could change the table or, without one, hide containers. */
  readonly caveats: Slice<Caveat>;
}

export interface Update {
  /** Every path in order, with its text unless the worker has it already. Absent where no file changed. */
  readonly files?: readonly (readonly [path: string, text?: string])[];
  readonly settings?: Settings;
  readonly view?: View;
  readonly redacted?: boolean;
  /** False where only the view or the query changed, so that the last report still holds. */
  readonly resolve: boolean;
  /** True where this is another scenario, and no edit of the last. */
  readonly loaded: boolean;
  readonly query: TableQuery;
}

/** A screen, less the container summaries where they are those of the last reply. */
export interface Reply extends Omit<Screen, 'overview'> {
  readonly overview: Omit<Overview, 'containers'> & Partial<Pick<Overview, 'containers'>>;
}

/** What a task runs against. A task is an export of `src/app/<area>/tasks.ts`: `(context, args) => result`. */
export interface TaskContext {
  readonly scenario: Scenario;
  readonly report: Report;
  /** The container whose table is shown. */
  readonly container?: Container;
  /** The release whose values are shown instead. */
  readonly release?: DeployedRelease;
}

export interface EngineApi {
  update(update: Update): Promise<Reply>;
  runTask(area: string, name: string, args: unknown): Promise<unknown>;
}
