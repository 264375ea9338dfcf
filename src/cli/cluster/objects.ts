import { KEYS_ONLY, LIVE_PREFIX } from '../../engine/model/live.ts';
import type { Json } from '../../engine/model/node.ts';
import { fromJson } from '../../engine/template/datum.ts';
import { printYaml } from '../../engine/template/print-yaml.ts';

export interface Metadata {
  readonly name: string;
  readonly namespace?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly ownerReferences?: readonly { readonly kind: string; readonly name: string; readonly controller?: boolean }[];
  readonly managedFields?: readonly { readonly time?: string; readonly fieldsV1?: object }[];
}

type Reference = { readonly name: string; readonly key?: string };

export interface ContainerSpec {
  readonly name: string;
  readonly env?: readonly {
    readonly name: string;
    readonly valueFrom?: { readonly configMapKeyRef?: Reference; readonly secretKeyRef?: Reference };
  }[];
  readonly envFrom?: readonly {
    readonly prefix?: string;
    readonly configMapRef?: Reference;
    readonly secretRef?: Reference;
  }[];
}

export interface Spec {
  readonly containers?: readonly ContainerSpec[];
  readonly initContainers?: readonly ContainerSpec[];
  readonly template?: { readonly spec?: Spec };
  readonly jobTemplate?: { readonly spec?: Spec };
}

/** The fields of kubectl's JSON that are looked at here. The engine gets all of them. */
export interface LiveObject {
  readonly apiVersion?: string;
  readonly kind: string;
  readonly metadata: Metadata;
  readonly type?: string;
  readonly data?: Readonly<Record<string, string>>;
  readonly spec?: Spec;
  readonly status?: {
    readonly phase?: string;
    readonly containerStatuses?: readonly {
      readonly name: string;
      readonly state?: { readonly running?: { readonly startedAt?: string } };
    }[];
  };
}

export const keyOf = (kind: string, { namespace = '', name }: Pick<Metadata, 'namespace' | 'name'>): string =>
  `${namespace}/${kind}/${name}`;

export const containersOf = ({ spec }: LiveObject): readonly ContainerSpec[] => {
  const pod = (spec?.jobTemplate?.spec ?? spec)?.template?.spec ?? spec;
  return [pod?.initContainers, pod?.containers].flatMap((list) => (Array.isArray(list) ? list : []));
};

/** Annotations go in either case, since `kubectl apply` and other tools keep a copy of the values there. */
export function strippedSecret(
  { apiVersion, kind, metadata, type, data = {} }: LiveObject,
  hasValues: boolean,
): LiveObject {
  return {
    apiVersion,
    kind,
    metadata: { ...metadata, annotations: hasValues ? undefined : { [KEYS_ONLY]: 'true' } },
    type,
    data: hasValues ? data : Object.fromEntries(Object.keys(data).map((key) => [key, ''])),
  };
}

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/**
 * An object as a file: `cluster:shop/configmap/api`, laid out as `kubectl get -o yaml` does. The copy that `kubectl apply`
 * keeps is emptied, since it holds old values, and still takes its two lines.
 */
export function fileOf(object: LiveObject): [name: string, text: string] {
  const { managedFields: _, annotations, ...metadata } = object.metadata;
  const kept = annotations?.[LAST_APPLIED] ? { ...annotations, [LAST_APPLIED]: '{}\n' } : annotations;
  const json = JSON.parse(JSON.stringify({ ...object, metadata: { ...metadata, annotations: kept } })) as Json;
  const name = [metadata.namespace, object.kind.toLowerCase(), metadata.name].filter(Boolean).join('/');
  return [LIVE_PREFIX + name, printYaml(fromJson(json)).text];
}
