import { decodeBase64 } from '../model/base64.ts';
import { stringNode } from '../model/build.ts';
import { derived } from '../model/caches.ts';
import type { ApiObject } from '../model/cluster.ts';
import { formerChildren, into, trace } from '../model/history.ts';
import { at, contentOf, entriesAt, type Node, type Past, type Scalar, textAt, textOf } from '../model/node.ts';
import { unknown, type Value } from '../model/value.ts';

/** The value of one key of a ConfigMap or Secret, as a container would get it. */
export interface Datum {
  readonly value: Value;
  readonly node: Scalar;
  readonly isUtf8: boolean;
  /** True where `node` holds the value in base64. */
  readonly isEncoded: boolean;
}

/** A value that a key once had, or that env cannot see. */
export interface PastDatum extends Datum {
  readonly past: Past;
}

interface Data {
  readonly current: ReadonlyMap<string, Datum>;
  readonly former: ReadonlyMap<string, readonly PastDatum[]>;
}

/** What the cluster fills into a service account's token Secret. */
const TOKEN_KEYS = ['ca.crt', 'namespace', 'token'];

function datumOf(node: Scalar, isEncoded: boolean): Datum {
  const decoded = isEncoded && node.parts ? node.derivation?.decoded : undefined;
  if (decoded) return { value: decoded, node, isUtf8: true, isEncoded };
  if (!isEncoded || node.parts) return { value: contentOf(node), node, isUtf8: true, isEncoded };
  const { text, isUtf8, badByte } = decodeBase64(textOf(node));
  return { value: badByte === undefined ? text : unknown('not base64'), node, isUtf8, isEncoded };
}

function readData({ node: object, kind }: ApiObject): Data {
  const current = new Map<string, Datum>();
  const former = new Map<string, PastDatum[]>();
  const remember = (key: string, past: Past, isEncoded: boolean): void => {
    if (past.node.type !== 'scalar') return;
    const pasts = former.get(key) ?? [];
    pasts.push({ ...datumOf(past.node, isEncoded), past });
    former.set(key, pasts);
  };
  for (const field of kind === 'Secret' ? ['stringData', 'data'] : ['data']) {
    const isEncoded = kind === 'Secret' && field === 'data';
    entriesAt(object, field).forEach((node, key) => {
      const stronger: Node | undefined = isEncoded ? current.get(key)?.node : undefined;
      const reason = 'stringData replaces data, key by key.';
      if (stronger) remember(key, { node, loss: 'shadowed', reason, cause: stronger }, isEncoded);
      else if (node.type === 'scalar') current.set(key, datumOf(node, isEncoded));
      if (node.replaces) for (const past of trace(node).past) remember(key, past, isEncoded);
    });
    for (const past of formerChildren(into(trace(object), field))) remember(past.key ?? '', past, isEncoded);
  }
  const type = at(object, 'type');
  for (const key of textAt(type) === 'kubernetes.io/service-account-token' ? TOKEN_KEYS : []) {
    if (!current.has(key)) current.set(key, datumOf(stringNode(unknown(`${key} of the service account`), type), false));
  }
  for (const [key, node] of entriesAt(object, 'binaryData')) {
    remember(key, { node, loss: 'ignored', reason: 'The key is under binaryData, which env never reads.' }, true);
  }
  return { current, former };
}

const cachedData = derived(readData);

/** The keys of a ConfigMap or Secret that env can read. */
export const dataOf = (object: ApiObject): ReadonlyMap<string, Datum> => cachedData(object).current;

/** For each key, the values that it had before, newest first. */
export const formerDataOf = (object: ApiObject): ReadonlyMap<string, readonly PastDatum[]> => cachedData(object).former;
