import type { Cluster } from './cluster.ts';
import { itemsAt, type Node, textAt } from './node.ts';

/** Begins the name of each file that holds an object of a live cluster: `cluster:shop/configmap/api`. */
export const LIVE_PREFIX = 'cluster:';

export const isLiveFile = (name: string | undefined): boolean => name?.startsWith(LIVE_PREFIX) === true;

export const isLive = (node: Node): boolean => isLiveFile(node.source?.file);

/** The annotation of a live Secret whose keys are there and whose values are not. */
export const KEYS_ONLY = 'whyenv/keys-only';

/** The object that says how much of a namespace was read. It stands among the live files, and so travels with them. */
export const READING = { apiVersion: 'whyenv/v1', kind: 'Reading', type: 'Reading.whyenv', name: 'kubectl' } as const;

/** Something that the live files of a namespace lack. With neither `within` nor `readersOf`, it only hides containers. */
export interface Gap {
  readonly message: string;
  /** It bears on the containers whose ids begin with these parts: `shop`, `shop/Deployment/api/app`. */
  readonly within?: string;
  readonly variables?: readonly string[];
  /** It bears on the containers that read an object of this kind which is not provided. */
  readonly readersOf?: string;
}

/** The fields of a `READING`. */
export interface Reading {
  /** The kinds of which the namespace has no other objects than those in the files. */
  readonly listed: readonly string[];
  readonly gaps: readonly Gap[];
}

/** Whether an object of this kind that the files lack is known not to exist. */
export const holdsEvery = (cluster: Cluster, kind: string, namespace: string): boolean =>
  cluster.settings.complete ||
  itemsAt(cluster.get(READING.type, namespace, READING.name)?.node, 'listed').some((each) => textAt(each) === kind);
