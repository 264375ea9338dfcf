import type { Caches } from '../model/caches.ts';
import type { Caveat } from '../model/caveat.ts';
import type { FileSet } from '../model/file-set.ts';
import type { Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { isWithin } from '../model/paths.ts';
import type { ReleaseLine, ReleaseSetting } from '../model/release.ts';
import type { Build, Container, Report } from '../report.ts';
import type { CheckedSettings, Settings } from '../scenario.ts';

/** What a builder works with. */
export interface BuildContext {
  readonly files: FileSet;
  readonly settings: CheckedSettings;
  readonly caches: Caches;
  /** The builders that are loaded, by id. One whose `isNeededFor` holds for some file always is. */
  readonly builders: ReadonlyMap<string, Builder>;
}

/**
 * - `build`: a folder that is built as a part of this build, such as a base. Its files are listed by themselves.
 * - `folder`: a folder of which every file counts, such as a chart. Those that are present are listed too.
 * - `search`: a folder in which the build looks for files. Those below it with one of the input's `endings` may count.
 * - `config`: says how to build: a kustomization, `Chart.yaml`, a plugin's config.
 * - `manifest`: objects or patches.
 * - `data` and `secret`: any bytes, which a ConfigMap or a Secret gets whole.
 * - `env` and `secret-env`: `KEY=value` lines for a ConfigMap or a Secret.
 */
export type InputRole =
  | 'build'
  | 'folder'
  | 'search'
  | 'config'
  | 'manifest'
  | 'template'
  | 'values'
  | 'data'
  | 'env'
  | 'secret'
  | 'secret-env';

export interface BuildInput {
  /** As in `FileSet`. It need not be among the files: the command line looks for it on disk, and asks again. */
  readonly path: string;
  readonly role: InputRole;
  readonly endings?: readonly string[];
  /** A folder that the file must really be in, once links are followed. */
  readonly confinedTo?: string;
}

/** True where an input of the role `search` asks for this path. */
export const isSearchedFor = (path: string, { path: folder, endings = [] }: BuildInput): boolean =>
  endings.some((ending) => path.endsWith(ending)) && isWithin(path, folder);

/** What a builder can say only once the kubelet has run. */
export interface BuildSummary {
  readonly findings: readonly Finding[];
  /** Those that name the containers which they bear on. */
  readonly caveats?: readonly Caveat[];
  /** The builder's own fields of the report. */
  readonly report: Partial<Report>;
}

export interface BuildResult {
  /** What is applied to the cluster. Empty where the build fails. */
  readonly manifests: readonly Manifest[];
  readonly findings: readonly Finding[];
  readonly caveats: readonly Caveat[];
  readonly failed: boolean;
  /** The ids of the systems that took part, for the report's `systems`. */
  readonly systems: readonly string[];
  /** The custom resources that the cluster serves for this builder's controllers, as cluster types. */
  readonly types?: readonly string[];
  summarize?(containers: readonly Container[]): BuildSummary;
}

/** How the app and the command line speak of a builder's builds. */
export interface Wording {
  /** What stands before a build's name: `kustomize build`. */
  readonly command: string;
  /** The heading of its builds in a list: `Charts`. */
  readonly heading: string;
  /** For several of its builds, as in "two overlays". Default: `builds`. */
  readonly plural?: string;
  /** The setting whose release is offered beside the command. */
  readonly setting?: ReleaseSetting;
}

/** The part of a builder that is always loaded: the `detection` that its folder's `detect.ts` exports. */
export interface Detection {
  /** The name of its folder. */
  readonly id: string;
  /** Of two builders that find a build, or that the settings choose, the one of higher rank is taken. */
  readonly rank: number;
  /** The names of the files that make a folder one of its builds, such as `kustomization.yaml`. */
  readonly markers?: readonly string[];
  /** True where all that lies below one of its markers belongs to that folder, as in a chart. */
  readonly ownsSubfolders?: boolean;
  /** True where a build's containers may be written anywhere among the files, whatever its folder. */
  readonly isSpread?: boolean;
  readonly wording: Wording;
  /** False where this file cannot give the builder anything to do. It must be quick. */
  isNeededFor(path: string, text: string): boolean;
  /** True for settings that ask for the builder, whatever the files are. */
  isNeededBy?(settings: Settings): boolean;
}

export interface Program {
  readonly id: string;
  readonly title: string;
  readonly about: string;
  readonly releases?: ReleaseLine;
  /** Default: `recorded`. */
  readonly evidence?: 'recorded' | { readonly readFrom: string };
}

/** A program that turns files into objects: the `builder` that its folder's `index.ts` exports. */
export interface Builder extends Detection {
  /** For pickers and docs: the programs that it models. */
  readonly programs: readonly Program[];
  /** Its builds among the files, less those that another of its own includes. */
  find(context: BuildContext): readonly Build[];
  /** The build that the settings ask for, where it is this builder's. */
  chosen(context: BuildContext): Build | undefined;
  /** Its own note for files whose builds are all this builder's, where the settings choose none. */
  noteChoice?(summary: string): Finding;
  /** What a build reads, as far as the files at hand tell. It does not fail on broken text. */
  inputs(build: Build, context: BuildContext): readonly BuildInput[];
  /** What all of its files name, where that is more than its builds read. Default: the inputs of each that it finds. */
  allInputs?(context: BuildContext): readonly BuildInput[];
  /** Tells the files that belong to any of its builds. Other manifests are objects that the cluster already holds. */
  owns(context: BuildContext): (path: string) => boolean;
  /** `present` are the objects that the cluster already holds. */
  build(build: Build, context: BuildContext, present: readonly Manifest[]): BuildResult;
}
