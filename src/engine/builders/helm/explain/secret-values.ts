import type { Manifest } from '../../../model/manifest.ts';
import { entriesAt, type Node, textAt } from '../../../model/node.ts';
import { type Origin, originOf } from '../../../model/origin.ts';
import { pastsOf } from '../values/merge.ts';
import { walk } from '../values/paths.ts';

/** A switch that is printed into a Secret tells nothing, and masking it would change what the chart does. */
export const mayBeSecret = (node: Node): boolean =>
  node.type === 'scalar' && node.text !== '' && typeof node.value !== 'boolean' && node.value !== null;

/** The scalars of the values that flow into a Secret's keys, with all that they override. */
export function secretValuesOf(manifests: readonly Manifest[]): Origin[] {
  const origins = new Map<string, Origin>();
  const add = (input: Node): void =>
    walk(input, (node) => {
      const origin = node.writer && mayBeSecret(node) ? originOf(node) : undefined;
      if (origin) origins.set(`${origin.file}:${origin.line}:${origin.column}`, origin);
    });
  for (const { node } of manifests) {
    if (textAt(node, 'kind') !== 'Secret') continue;
    for (const value of [...entriesAt(node, 'data').values(), ...entriesAt(node, 'stringData').values()]) {
      for (const input of value.derivation?.inputs ?? []) {
        for (const each of [input, ...pastsOf(input).map((past) => past.node)]) add(each);
      }
    }
  }
  return [...origins.values()];
}
