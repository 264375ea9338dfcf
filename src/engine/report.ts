import type { GitOpsSummary } from './gitops-report.ts';
import type { Caveat } from './model/caveat.ts';
import type { TemplateOrigins } from './model/derivation.ts';
import type { Finding } from './model/finding.ts';
import type { HelmSummary } from './model/helm-summary.ts';
import type { Holder, Json, Loss } from './model/node.ts';
import type { Origin } from './model/origin.ts';
import type { Value } from './model/value.ts';
import type { Settings } from './scenario.ts';

export type { Holder };

/** One column of a container's table. */
export interface Layer {
  readonly id: string;
  /** `runtime`, `image`, `service`, `envFrom`, `env`, or a name that a system adds. */
  readonly layer: string;
  readonly title: string;
  readonly detail?: string;
}

/** What became of one `$(NAME)` or `$$`. */
export interface ExpansionStep {
  /** As written: `$(HOST)` or `$$`. */
  readonly text: string;
  /** The name between the brackets. */
  readonly name?: string;
  /** `unknown`: an object that was not provided may define the name. */
  readonly outcome: 'expanded' | 'literal' | 'unknown' | 'escape';
  /** What took its place. */
  readonly value: Value;
  readonly secret?: boolean;
  readonly reason: string;
  /** The definition that was read or, for a literal, the one that came too late. */
  readonly from?: Origin;
}

/** One source's value for a variable. Its origin is the text that supplied the value, where a file did. */
export interface Candidate extends Partial<Origin>, TemplateOrigins {
  readonly layer: string;
  /** The `id` of its column in the container's `layers`. */
  readonly layerId: string;
  readonly value: Value;
  /** The value is a secret, or has one in it. That covers `written` and `steps` too. */
  readonly secret?: boolean;
  /** Where only a part is secret: the value with a mask in place of that part. */
  readonly masked?: Value;
  /** The source in words: `ConfigMap api`. */
  readonly source: string;
  /** `skipped` is an optional reference to something absent; it has no value. */
  readonly fate: 'wins' | 'skipped' | Loss;
  /** Why it wins or does not, as a sentence. */
  readonly reason: string;
  readonly holder?: Holder;
  /** The `env` or `envFrom` entry that brings it into the container. */
  readonly via?: Origin;
  /** The text that removed or replaced it. */
  readonly cause?: Origin;
  /** The text before expansion, where there are `steps`. */
  readonly written?: Value;
  readonly steps?: readonly ExpansionStep[];
  /** For a key whose value is unknown: it changes with what the value is made from, such as its ciphertext. */
  readonly fingerprint?: string;
}

/** A variable that the container gets. */
export interface Row {
  readonly name: string;
  readonly value: Value;
  readonly secret?: boolean;
  readonly masked?: Value;
  readonly winner: Candidate;
  /** All other candidates, strongest first. */
  readonly shadowed: readonly Candidate[];
  /** More than one source offers it, and not just Service links or runtime defaults. */
  readonly conflict: boolean;
  /** Only Services offer it. Such rows are folded away unless a finding names them. */
  readonly link: boolean;
  /** What is not known and could change it: `ConfigMap api`, `overlays/prod/patch.yaml`, a value that a template tests. */
  readonly mayBeOverriddenBy?: readonly string[];
}

/** A name that some source offers and the container does not get. */
export interface UnsetRow {
  readonly name: string;
  /** Newest first. */
  readonly candidates: readonly Candidate[];
}

/** How one item of `command` or `args` came about. */
export interface Word extends Partial<Origin>, Pick<TemplateOrigins, 'inputs' | 'conditions'> {
  readonly field: 'command' | 'args';
  readonly value: Value;
  readonly written: Value;
  readonly secret?: boolean;
  readonly masked?: Value;
  readonly steps: readonly ExpansionStep[];
}

/** An `envFrom` source whose keys are not known. */
export interface OpenSource extends Partial<Origin> {
  /** `ConfigMap api`. */
  readonly source: string;
  readonly prefix: string;
  /** Why the keys are not known, as a sentence. */
  readonly reason: string;
  /** As a candidate's. */
  readonly fingerprint?: string;
}

export interface NoteItem extends Partial<Origin> {
  readonly label: string;
  readonly detail?: string;
  /** The variable that the item is about. */
  readonly variable?: string;
  /** Drawn struck through. */
  readonly lost?: boolean;
}

/** Something that a stage has to say about a container, perhaps with an ordered list. It holds no secret value. */
export interface Note {
  readonly title: string;
  readonly text?: string;
  readonly items?: readonly NoteItem[];
}

/** `blocked`: the kubelet cannot create it. `rejected`: no pod is ever made. */
export type Status = 'starts' | 'blocked' | 'rejected';

export interface Container extends Partial<Origin> {
  /** Unique in a report, and stable while the names in it stay: `shop/Deployment/api/app`. */
  readonly id: string;
  readonly namespace: string;
  /** The object that the user wrote, not one that a controller made from it. */
  readonly kind: string;
  readonly workload: string;
  /** Tells apart the pods of one object, such as a Postgres cluster's two poolers. */
  readonly variant?: string;
  readonly container: string;
  readonly role: 'init' | 'sidecar' | 'regular' | 'ephemeral';
  readonly image?: string;
  readonly status: Status;
  readonly command?: readonly Value[];
  readonly args?: readonly Value[];
  /** `command` and `args` again, each item with its history. */
  readonly words: readonly Word[];
  /** `ownEnv` and then the namespace's untouched Service links. The list is put together when first read. */
  readonly env: readonly Row[];
  /** The rows that are particular to this container: all but the kubelet's links that nothing competes with. */
  readonly ownEnv: readonly Row[];
  /** The rows of all links of its namespace, as one list that its containers share. A copy and JSON leave it out. */
  readonly linkRows?: readonly Row[];
  readonly counts: { readonly variables: number; readonly conflicts: number };
  readonly unset: readonly UnsetRow[];
  /** The layers that have a candidate, weakest first. */
  readonly layers: readonly Layer[];
  readonly openSources: readonly OpenSource[];
  /** Those of the report's caveats that could change this container's variables. Absent where none could. */
  readonly caveats?: readonly Caveat[];
  readonly notes: readonly Note[];
  /** The report's `secretNames`, where it has any. */
  readonly secretNames?: readonly string[];
}

/** One `$(NAME)` in a field of a kustomize build. */
export interface VarReference extends Partial<Origin> {
  readonly name: string;
  /** `Deployment api`. */
  readonly object: string;
  /** `spec.template.spec.volumes[0].nfs.server`. */
  readonly field: string;
  readonly fate: 'kustomize' | 'kubelet' | 'literal';
  readonly reason: string;
  /** For a literal one, YAML that mends it: a `varReference` entry or a replacement. */
  readonly mend?: string;
}

export interface KustomizeSummary {
  /** The folders that hold a kustomization which no other includes. */
  readonly roots: readonly string[];
  /** Every folder that holds a kustomization. */
  readonly folders: readonly string[];
  readonly root: string;
  readonly failed: boolean;
  /** What was left out of a partial build: remote resources, Helm charts, plugins, files that were not provided. */
  readonly missing: readonly string[];
  /** The files that the build read. */
  readonly files: readonly string[];
  /** Keys without `=` in env files, which releases before 5.0.0 read from `buildEnv`. */
  readonly bareKeys: readonly string[];
  readonly references: readonly VarReference[];
}

/** One thing that can be deployed: an overlay, a chart with its values, a cluster's entry folder, plain files. */
export interface Build {
  /** Unique in a report, and fit to show: `overlays/prod`. */
  readonly id: string;
  /** The id of its builder: `plain`, `kustomize`. */
  readonly builder: string;
  /** `.` is the top. */
  readonly folder: string;
  /** What chooses it, when laid over the scenario's settings. */
  readonly settings: Settings;
}

/** One key of a ConfigMap or Secret, or a value that the key had earlier. Its origin is the value's. */
export interface KeyPlace extends Partial<Origin> {
  readonly key: string;
  /** From the key to the end of the value. */
  readonly entry?: Origin;
  /** Why this value is not the key's, as a sentence. Absent for the one that is. */
  readonly loss?: string;
  /** For a value that is a whole env file: the names that its lines assign. */
  readonly assigns?: readonly string[];
}

export interface DataObject {
  readonly kind: 'ConfigMap' | 'Secret';
  readonly namespace: string;
  readonly name: string;
  /** The place of the error for which the API server refuses it. */
  readonly refusal?: Partial<Origin>;
  /** Those that hold come first, then the earlier values, newest first. */
  readonly keys: readonly KeyPlace[];
  /** The objects that have it as a volume: `Deployment/api`. */
  readonly mountedBy: readonly string[];
}

/** Its origin is that of its name. */
export interface ServiceObject extends Partial<Origin> {
  readonly namespace: string;
  readonly name: string;
  readonly refusal?: Partial<Origin>;
  readonly address: 'clusterIP' | 'headless' | 'ExternalName';
  /** The names of the variables that it makes. */
  readonly links: readonly string[];
}

/** A name in the files that looks as if it sets a variable and does not, or an `envFrom` entry's object. */
export interface Mention extends Partial<Origin> {
  readonly name: string;
  /** Why it does not count, as a sentence. Absent for a reference of the right form. */
  readonly reason?: string;
  /** True inside an object that was read, and absent for mere text. */
  readonly isSlip?: boolean;
  /** The workload that it stands in, as the ids of its containers begin: `shop/Deployment/api`. */
  readonly owner?: string;
  /** Set where `name` is that of an object. */
  readonly refersTo?: 'ConfigMap' | 'Secret';
}

/** What could give a container a variable, whether or not any gets one from it. It holds no value. */
export interface ClusterObjects {
  readonly data: readonly DataObject[];
  readonly services: readonly ServiceObject[];
  /** Slips in these objects, and then names elsewhere in the text. The list is put together when first read. */
  readonly mentions: readonly Mention[];
  /** The first lines of the files that have a name in any role. A copy and JSON leave it out. */
  readonly placesOf?: (name: string) => readonly Mention[];
}

export type JsonObject = { [key: string]: Json };

/** Rows and candidates are shared between containers and between reports, so treat all of it as read-only. */
export interface Report {
  readonly containers: readonly Container[];
  /** Errors first, then warnings, then notes; each group by file and line, with `release-differs` last. */
  readonly findings: readonly Finding[];
  /** The objects as `kubectl apply` would receive them. The list is put together when first read. */
  readonly manifests: readonly JsonObject[];
  /** The ids of the systems that the files involve or the settings switch on. */
  readonly systems: readonly string[];
  /** All that could be built from the files, less what another build includes. */
  readonly builds: readonly Build[];
  /** The one that this report is about. */
  readonly build: Build;
  /** True where that build fails, and so gives no object. */
  readonly failed: boolean;
  /** What the build lacks, so that an answer drawn from it may be wrong or incomplete. */
  readonly caveats: readonly Caveat[];
  /** Refused objects, and those that controllers make, are among them. The lists are put together when first read. */
  readonly objects?: ClusterObjects;
  /** Pieces of secrets that a program took for names, such as the second line of a password in an env file. */
  readonly secretNames?: readonly string[];
  readonly kustomize?: KustomizeSummary;
  readonly helm?: HelmSummary;
  readonly gitops?: GitOpsSummary;
}

/** The part of a report that a check needs. */
export interface BuildFindings extends Pick<Report, 'build' | 'kustomize' | 'failed' | 'findings' | 'caveats'> {
  readonly containers: { readonly length: number };
}
