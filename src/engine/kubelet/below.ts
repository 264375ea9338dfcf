import type { Definition } from '../model/definition.ts';
import { booleanAt, contentOf, scalarAt } from '../model/node.ts';
import { originOf } from '../model/origin.ts';
import type { Pod } from '../model/pod.ts';
import { unknown } from '../model/value.ts';
import type { ImageVariable } from '../runtime/images.ts';
import { IMAGE, RUNTIME } from './precedence.ts';

const source = 'the container runtime';
const LONGEST_HOSTNAME = 63;

const DEFAULT_PATH: Definition = {
  column: RUNTIME,
  source,
  value: '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
};
const UNKNOWN_PATH: Definition = {
  column: RUNTIME,
  source: `the image or ${source}`,
  value: unknown('PATH of the image'),
};
const HOME: Definition = { column: RUNTIME, source, value: unknown('home of the image’s user') };

function hostname({ spec, name }: Pod): Definition {
  if (booleanAt(spec, 'hostNetwork')) return { column: RUNTIME, source, value: unknown('host name of the node') };
  const given = ['hostnameOverride', 'hostname'].map((key) => scalarAt(spec, key)).find((node) => node?.value) ?? name;
  const text = contentOf(given);
  const short = typeof text === 'string' ? text.slice(0, LONGEST_HOSTNAME).replace(/[-.]+$/, '') : text;
  const isQualified = booleanAt(spec, 'setHostnameAsFQDN') && scalarAt(spec, 'subdomain');
  return {
    column: RUNTIME,
    source,
    value: isQualified ? unknown('full DNS name of the pod') : short,
    origin: originOf(given),
  };
}

/** What the container runtime lays under the kubelet's variables, weakest first. No `$(VAR)` can see these. */
export function definitionsBelow(pod: Pod, image: readonly ImageVariable[] | undefined): Map<string, Definition[]> {
  const definitions = new Map([
    ['HOME', [HOME]],
    ['HOSTNAME', [hostname(pod)]],
    ['PATH', [image ? DEFAULT_PATH : UNKNOWN_PATH]],
  ]);
  for (const { name, value, origin, secret, source: from } of image ?? []) {
    const definition = { column: IMAGE, value, source: from, origin, secret };
    if (!definitions.get(name)?.push(definition)) definitions.set(name, [definition]);
  }
  return definitions;
}
