import { mapNode, stringNode, withEntry } from '../../model/build.ts';
import { derived } from '../../model/caches.ts';
import type { Caveat } from '../../model/caveat.ts';
import type { ScenarioFile } from '../../model/file-set.ts';
import { KEYS_ONLY, READING } from '../../model/live.ts';
import type { Manifest } from '../../model/manifest.ts';
import { at, entriesAt, itemsAt, type MapNode, type Node, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { unknown } from '../../model/value.ts';
import { type Read, readManifests } from '../../read/read-manifests.ts';
import type { Container } from '../../report.ts';
import type { BuildContext } from '../builder.ts';

const withUnknownValues = derived((node: MapNode): MapNode => {
  if (!at(node, 'metadata', 'annotations', KEYS_ONLY)) return node;
  const name = textAt(node, 'metadata', 'name');
  const entries = Array.from(
    entriesAt(node, 'data'),
    ([key, value]) => [key, stringNode(unknown(`${key} of Secret ${name}, not read`), value)] as const,
  );
  return withEntry(node, 'data', mapNode(entries, at(node, 'data')));
});

/** Reads the files that hold a live cluster's objects. The server has taken those, so only broken text is a finding. */
export function readLiveFiles(files: readonly ScenarioFile[], { caches }: BuildContext): Read {
  const reads = files.map(({ name, text }) => readManifests(name, text, true, caches));
  return {
    manifests: reads.flatMap(({ manifests }) =>
      manifests.map((manifest) => ({ ...manifest, node: withUnknownValues(manifest.node) })),
    ),
    findings: reads.flatMap(({ findings }) => findings.filter(({ severity }) => severity === 'error')),
  };
}

function caveatOf(gap: Node, namespace: string, containers: readonly Container[]): Caveat {
  const [within, readersOf] = [textAt(gap, 'within'), textAt(gap, 'readersOf')];
  const lacking = (container: Container): Caveat[] =>
    container.namespace === namespace
      ? (container.caveats ?? []).filter(({ message }) => message.startsWith(`${readersOf} `))
      : [];
  const touched = containers.filter((container) =>
    readersOf ? lacking(container).length > 0 : `${container.id}/`.startsWith(`${within}/`),
  );
  const named = readersOf
    ? touched.flatMap(lacking).map(({ variables }) => variables)
    : [at(gap, 'variables') && itemsAt(gap, 'variables').flatMap((each) => textAt(each) ?? [])];
  const isNarrow = touched.length > 0 && named.every((names) => names !== undefined);
  return {
    ...headOriginOf(at(gap, 'message')),
    message: textAt(gap, 'message') ?? '',
    containers: touched.map(({ id }) => id),
    ...(isNarrow && { variables: [...new Set(named.flat())] }),
  };
}

/** What kubectl could not read, and what else the live objects are known to lack. */
export const liveCaveats = (live: readonly Manifest[], containers: readonly Container[]): Caveat[] =>
  live
    .filter(({ node }) => textAt(node, 'apiVersion') === READING.apiVersion)
    .flatMap(({ node }) =>
      itemsAt(node, 'gaps').map((gap) => caveatOf(gap, textAt(node, 'metadata', 'namespace') ?? '', containers)),
    );
