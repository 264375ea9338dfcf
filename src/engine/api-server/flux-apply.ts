import type { ApiObject } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { at, textAt } from '../model/node.ts';
import { headOriginOf, placeOf } from '../model/origin.ts';
import { isBuiltInGroup } from './kinds.ts';

const noNamespace = defineRule(
  'flux-no-namespace',
  'error',
  'Flux applies a namespaced object that has no namespace.',
  'Set `metadata.namespace` on the object, or `targetNamespace` on its Kustomization.',
);
const heldBack = defineRule(
  'flux-held-back',
  'error',
  'The API server refuses one object of a Kustomization, so Flux applies none of the others.',
  'Mend the object that is refused. Its own finding says why.',
);

/** Unlike kubectl, Flux has no namespace to fall back on. */
export function namespaceFinding(
  { batch }: Manifest,
  { node, group, kind, name, namespace }: ApiObject,
): Finding | undefined {
  if (!batch || !namespace || !isBuiltInGroup(group) || textAt(node, 'metadata', 'namespace')) return undefined;
  return noNamespace({
    at: headOriginOf(at(node, 'metadata')),
    summary: `${kind} ${name} has no namespace, and Flux supplies none.`,
    remedy: `Set metadata.namespace, or targetNamespace on Kustomization ${batch}.`,
    realError: `${kind}/${name} namespace not specified: the server could not find the requested resource`,
  });
}

/** Flux tries all objects of a Kustomization in a dry run first. This tells why an object is not applied after one fails. */
export function holdingBack(
  manifests: readonly Manifest[],
  objects: readonly ApiObject[],
): (manifest: Manifest) => Finding | undefined {
  const failures = new Map<string | undefined, Finding>();
  for (const [index, { batch, unsent }] of manifests.entries()) {
    const { refusal, kind, name } = objects[index] ?? {};
    if (!batch || unsent || !refusal || failures.has(batch)) continue;
    const summary = `The dry run of ${kind} ${name} fails, so Flux applies nothing of Kustomization ${batch}.`;
    failures.set(batch, heldBack({ at: placeOf(refusal), summary, remedy: `Mend ${kind} ${name}.` }));
  }
  return ({ batch, needs = [] }) =>
    failures.size > 0 ? [batch, ...needs].map((each) => failures.get(each)).find(Boolean) : undefined;
}
