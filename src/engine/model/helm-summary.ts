import type { Origin } from './origin.ts';

/** The `file` of an origin in the setting `helmArgs`. Its `line` is the argument's position, counted from 1. */
export const HELM_ARGS = 'helmArgs';

/** One source of a release's values. Its origin, where it has one, is the text that names it. */
export interface HelmLayer extends Partial<Origin> {
  /** The `id` of the writer behind its columns. */
  readonly id: string;
  readonly kind: 'subchart' | 'chart' | 'file' | 'inline' | 'flag';
  readonly title: string;
  readonly detail?: string;
  /** The values file, for the kinds that are one. */
  readonly path?: string;
  /** True for a values file that is not among the files. */
  readonly isMissing?: boolean;
}

/** A chart that a render needs and the files lack. Its origin is the text that asks for it. */
export interface MissingChart extends Partial<Origin> {
  readonly name: string;
  /** A version or a range. */
  readonly version?: string;
  readonly repository?: string;
  /** The chart in whose `charts` folder it belongs. Absent for the release's own chart. */
  readonly parent?: string;
  /** The shell command that fetches it. */
  readonly command: string;
}

/** A key as one layer writes it. Its origin runs from the key to the end of its value. */
export interface ValuesKey extends Origin {
  /** As `--set` spells it: `image.tag`, `extraEnv[0].value`. */
  readonly path: string;
  /** The `id` of its layer. */
  readonly layer: string;
  /**
   * - `read`: a template reads it, or a map or list that holds it.
   * - `overridden`: a stronger layer takes its place.
   * - `switched-off`: only a branch that was not taken, or a subchart that is off, may read it.
   * - `unread`: nothing reads it.
   * - `unknown`: the render failed or lacks a chart.
   */
  readonly fate: 'read' | 'overridden' | 'switched-off' | 'unread' | 'unknown';
  /** A sentence, for all but a key that is simply read. */
  readonly reason?: string;
  /** The text that overrides it or switches it off. */
  readonly cause?: Origin;
  /** The variable that it may be meant to set: its own key, or the `name` beside it. */
  readonly variable?: string;
}

/** A value that a condition read. It has an origin where some layer sets it. */
export interface ValuesSwitch extends Partial<Origin> {
  readonly path: string;
}

/** A variable whose entry stands in a branch of a template that was not taken. Its origin is that entry. */
export interface SkippedVariable extends Origin {
  readonly name: string;
  /** The action that decided, as it is written, and its place. */
  readonly condition: Origin & { readonly text: string };
  /** True where the test holds, and the entry stands behind its `else`. */
  readonly wasTrue: boolean;
  /** A further test inside the branch, which was never reached. */
  readonly inner?: Origin & { readonly text: string };
  readonly switches: readonly ValuesSwitch[];
  /** The ids of the containers that the branch would have been a part of. Absent where it is not known. */
  readonly containers?: readonly string[];
}

/** A key through which a chart takes further entries of `env`. Its origin is the template's text that reads it. */
export interface EnvKey extends Origin {
  readonly path: string;
  readonly containers: readonly string[];
}

/** A key that a template asks for and the values lack. Its origin is the text that asks. */
export interface UnsetKey extends Origin {
  readonly path: string;
}

/** One chart with its values. No part of it quotes a value. The lists from `keys` on are put together when first read. */
export interface HelmRelease {
  readonly name: string;
  readonly namespace: string;
  /** Absent where the chart is not among the files. `.` is the top folder. */
  readonly chart?: { readonly folder: string; readonly name: string; readonly version: string };
  readonly failed: boolean;
  /** Weakest first. */
  readonly layers: readonly HelmLayer[];
  readonly missing: readonly MissingChart[];
  /** The values that flow into a Secret, and those that they override. */
  readonly secretValues: readonly Origin[];
  /** The ids of the containers that it makes. */
  readonly containers: readonly string[];
  /** True where it is installed with server-side apply, which refuses a name twice in `env`. */
  readonly serverSideApply?: boolean;
  /** The keys of all layers that hold no map or list with content. */
  readonly keys: readonly ValuesKey[];
  /** The keys that do. */
  readonly parentKeys?: readonly ValuesKey[];
  /** The values and files that a Secret's template names, also where it was not rendered. */
  readonly likelySecretValues?: readonly Origin[];
  readonly unsetKeys?: readonly UnsetKey[];
  readonly envKeys?: readonly EnvKey[];
  readonly skipped: readonly SkippedVariable[];
}

export interface HelmSummary {
  /** One for a chart that is built by itself; Flux, Argo CD and kustomize may ask for many. */
  readonly releases: readonly HelmRelease[];
  /** Files that look like a chart's values and that no release reads. */
  readonly unusedValues?: readonly string[];
}
