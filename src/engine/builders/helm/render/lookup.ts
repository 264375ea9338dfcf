import { isClusterWide } from '../../../api-server/kinds.ts';
import { encodeBase64 } from '../../../model/base64.ts';
import { mapNode, stringNode, withEntry } from '../../../model/build.ts';
import type { Caveat } from '../../../model/caveat.ts';
import type { Manifest } from '../../../model/manifest.ts';
import { entriesAt, type MapNode, type Node, textAt } from '../../../model/node.ts';
import { originIn, type SourceText } from '../../../model/origin.ts';
import { type Datum, dict, fromNode, list, str } from '../../../template/datum.ts';

/** The arguments of `lookup`. An empty name asks for a list, and an empty namespace for all of them. */
export type Query = readonly [apiVersion: string, kind: string, namespace: string, name: string];

export interface Lookup {
  readonly query: Query;
  readonly objects: readonly Manifest[];
  /** The first template that asked. */
  readonly from?: SourceText;
}

const namespaceOf = ({ node, defaultNamespace }: Manifest, fallback: string): string =>
  textAt(node, 'metadata', 'namespace') || (defaultNamespace ?? fallback);

/** The objects that a query finds. `fallback` is the namespace of those that name none. */
export function found(
  [apiVersion, kind, namespace, name]: Query,
  present: readonly Manifest[],
  fallback: string,
): Manifest[] {
  const isAnywhere = isClusterWide(apiVersion, kind) || (!namespace && !name);
  return present.filter(
    (manifest) =>
      textAt(manifest.node, 'kind') === kind &&
      textAt(manifest.node, 'apiVersion') === apiVersion &&
      (!name || textAt(manifest.node, 'metadata', 'name') === name) &&
      (isAnywhere || namespaceOf(manifest, fallback) === namespace),
  );
}

/** The API server holds a Secret's `stringData` among its `data`. */
function storedSecret(node: MapNode): MapNode {
  const encoded = Array.from(
    entriesAt(node, 'stringData'),
    ([key, value]) => [key, stringNode(encodeBase64(textAt(value) ?? ''), value)] as const,
  );
  const data = [...entriesAt(node, 'data'), ...encoded].map(([key, value]): [string, Node] => [
    key,
    value.type === 'scalar' ? { ...value, secret: true } : value,
  ]);
  return withEntry(withEntry(node, 'stringData', undefined), 'data', mapNode(data));
}

function objectDatum(manifest: Manifest, [apiVersion, kind]: Query, fallback: string): Datum {
  const stored = kind === 'Secret' ? storedSecret(manifest.node) : manifest.node;
  const node = isClusterWide(apiVersion, kind)
    ? stored
    : withEntry(stored, ['metadata', 'namespace'], stringNode(namespaceOf(manifest, fallback)));
  return fromNode(node, ({ value }) => Number.isInteger(value));
}

/** What `lookup` gives for the objects that it found. */
export function lookupDatum(query: Query, objects: readonly Manifest[], fallback: string): Datum | undefined {
  const [apiVersion, kind, , name] = query;
  const items = objects.map((manifest) => objectDatum(manifest, query, fallback));
  if (name || items.length === 0) return items.at(-1);
  return dict(Object.entries({ apiVersion: str(apiVersion), kind: str(`${kind}List`), items: list(items) }));
}

/** For what a chart looks up in vain. An object that the release makes itself is absent at its first install too. */
export function lookupCaveats(lookups: Iterable<Lookup>, made: readonly Manifest[], fallback: string): Caveat[] {
  return [...lookups].flatMap(({ query, objects, from }) => {
    if (objects.length > 0 || !from || from.file.endsWith('NOTES.txt')) return [];
    const [, kind, , name] = query;
    if (name && found(query, made, fallback).length > 0) return [];
    const what = name ? `${kind} ${name}, which is` : `the objects of kind ${kind}, which are`;
    const offset = Math.max(0, from.text.search(/\blookup "/));
    const message = `The chart looks up ${what} not among the files. It is rendered as for a cluster without that, and helm install may give other variables.`;
    return [{ ...originIn(from, offset, offset), message }];
  });
}
