import type { CheckedSettings } from '../scenario.ts';
import type { Caches } from './caches.ts';
import type { Finding } from './finding.ts';
import type { Manifest } from './manifest.ts';

/** An object as the API server holds it. It stays the same JavaScript object while its text and the settings do. */
export interface ApiObject extends Manifest {
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly name: string;
  /** Its own, or the `namespace` setting. Empty for a cluster-wide kind. */
  readonly namespace: string;
  /** Why the API server does not have it. */
  readonly refusal?: Finding;
  /** For a ConfigMap or Secret that a controller fills: why it may have keys beyond those listed, as a sentence. */
  readonly moreKeys?: string;
  /** For a Secret that a controller fills: what each key's value is made from and, under the empty key, `moreKeys`. */
  readonly fingerprints?: ReadonlyMap<string, string>;
  /** For a Pod: the names of the LimitRanges that are applied after it. */
  readonly laterLimitRanges?: readonly string[];
  /** For an object that a controller makes: the object that asks for it, such as `ExternalSecret db`. */
  readonly madeBy?: string;
}

/**
 * The cluster's objects. A `type` is a kind, followed by `.` and its group unless that is the core one:
 * `ConfigMap`, `Subscription.operators.coreos.com`.
 */
export interface Cluster {
  readonly settings: CheckedSettings;
  readonly caches: Caches;
  get(type: string, namespace: string, name: string): ApiObject | undefined;
  /** In the order of the files. Without a namespace, those of all. An unchanged list is the same array again. */
  list(type: string, namespace?: string): readonly ApiObject[];
  /** An object that the files hold and the cluster does not, with its `refusal`. */
  refused(type: string, namespace: string, name: string): ApiObject | undefined;
  /** An object that had this name earlier in a kustomize build, and has another now. */
  formerlyNamed(type: string, namespace: string, name: string): ApiObject | undefined;
}

export const typeOf = ({ kind, group }: Pick<ApiObject, 'kind' | 'group'>): string =>
  group ? `${kind}.${group}` : kind;
