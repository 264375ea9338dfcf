import type { Releases } from './model/release.ts';

export interface Settings extends Releases {
  /** For objects that name none, like `kubectl -n`. Default: `default`. */
  readonly namespace?: string;
  /** True where the files are all that the cluster holds, so that what they lack is missing and not just unknown. */
  readonly complete?: boolean;
  /** The folder to build; `.` is the top. It is also the entry folder of a Flux or Argo CD repository, or the id of a build of plain files. Default: the build that no other includes. */
  readonly kustomizeRoot?: string;
  /** Of the clusters that Argo CD or Flux deploys to, the one to show: its name or server, or `in-cluster`. */
  readonly destination?: string;
  /** The URL of the git repository that the files come from. Default: the one that Flux or Argo CD objects suggest. */
  readonly repository?: string;
  /** What follows `helm template`. Its paths are those of `files`. */
  readonly helmArgs?: readonly string[];
  /** Server-side apply refuses a name twice in `env`. Default: what the builder does, so on for Helm 4 and Flux. */
  readonly serverSideApply?: boolean;
  /** The variables of the shell that ran `kustomize build`. */
  readonly buildEnv?: Readonly<Record<string, string>>;
  /** The ids of the admission webhooks that are switched on. */
  readonly webhooks?: readonly string[];
  /** For an image, with or without its tag, the file that holds its Dockerfile or its config JSON. */
  readonly images?: Readonly<Record<string, string>>;
}

/** Text by path, with `/` between folders. */
export type Files = Readonly<Record<string, string>>;

/** One side of a comparison. */
export interface Side {
  /** Laid over the scenario's settings. A null takes a setting away, as for "without vcluster". */
  readonly settings?: { readonly [Key in keyof Settings]?: Settings[Key] | null };
  /** A container's id. Where both sides have one, those two are compared. */
  readonly container?: string;
}

/** What the reader is looking at. Links keep it; `resolve` ignores it. */
export interface View {
  /** The chosen container's id. */
  readonly container?: string;
  /** The name of the open row. */
  readonly row?: string;
  /** The file in the editor. */
  readonly file?: string;
  readonly compare?: { readonly left: Side; readonly right: Side };
  /** With `compare`: the variable that is shown across all builds, in place of the two sides. */
  readonly across?: string;
}

export interface Scenario {
  readonly files: Files;
  readonly settings?: Settings;
  readonly view?: View;
  /** True where secret values were replaced before the scenario was shared. */
  readonly redacted?: boolean;
}

/** Settings that were checked, with the defaults that every stage needs. */
export interface CheckedSettings extends Settings {
  readonly namespace: string;
  readonly complete: boolean;
}

/** The settings that say which build is meant. */
const BUILD_CHOICE: readonly (keyof Settings)[] = ['kustomizeRoot', 'destination', 'helmArgs'];

/** The same settings, with `build` chosen in place of whichever they chose. */
export function withBuild<Given extends Settings>(settings: Given, build: { readonly settings: Settings }): Given {
  const others = Object.entries(settings).filter(([name]) => !BUILD_CHOICE.some((each) => each === name));
  return { ...Object.fromEntries(others), ...build.settings } as Given;
}
