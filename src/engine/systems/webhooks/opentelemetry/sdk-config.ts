import {
  at,
  booleanAt,
  contentOf,
  entriesAt,
  itemsAt,
  mapsAt,
  type Node,
  scalarAt,
  textAt,
} from '../../../model/node.ts';
import type { Pod } from '../../../model/pod.ts';
import { byText } from '../../../model/prose.ts';
import { concat, concatAll, unknown, type Value } from '../../../model/value.ts';
import { fieldEntry, literal, nameOf } from '../../entries.ts';
import type { EnvEditor } from '../../env-editor.ts';
import { ATTRIBUTES } from './names.ts';

export const NODE_NAME = `${ATTRIBUTES}_NODE_NAME`;
const POD_NAME = `${ATTRIBUTES}_POD_NAME`;
const ANNOTATION = 'resource.opentelemetry.io/';
/** The first of these that the pod has names the service. */
const NAME_SOURCES = ['deployment', 'replicaset', 'statefulset', 'daemonset', 'cronjob', 'job', 'pod'];

/** The pod's owners, by kind in lower case. Undefined where a controller that is not modelled makes the pod. */
function ownersOf({ workload: { controller, name } }: Pod): [kind: string, name: Value][] | undefined {
  const own: [string, Value] = [controller.toLowerCase(), name];
  if (controller === 'Deployment') return [own, ['replicaset', concat(`${name}-`, unknown('pod template hash'))]];
  if (controller === 'CronJob') return [own, ['job', unknown('Job name')]];
  if (controller === 'Pod' || controller === 'ReplicationController') return [];
  return NAME_SOURCES.includes(own[0]) ? [own] : undefined;
}

function attributesOf(env: EnvEditor, pod: Pod, spec: Node | undefined): Map<string, Value> {
  const container = nameOf(env.container);
  const hasUids = booleanAt(spec, 'resource', 'addK8sUIDAttributes');
  const fromPod: [string, Value][] = [
    ['k8s.namespace.name', pod.namespace],
    ['k8s.container.name', container],
    // A generated name does not exist yet when the webhook runs.
    ['k8s.pod.name', pod.name.parts ? '' : pod.name.text],
    ['k8s.node.name', textAt(pod.spec, 'nodeName') ?? ''],
    ['service.instance.id', `${pod.namespace}.$(${POD_NAME}).${container}`],
    ['service.namespace', pod.namespace],
    ...(ownersOf(pod) ?? []).flatMap(([kind, name]): [string, Value][] => [
      [`k8s.${kind}.name`, name],
      [`k8s.${kind}.uid`, hasUids ? unknown(`${kind} UID`) : ''],
    ]),
  ];
  const attributes = new Map<string, Value>([
    ...Array.from(
      entriesAt(spec, 'resource', 'resourceAttributes'),
      ([key, value]) => [key, textAt(value) ?? ''] as const,
    ),
    ...fromPod.filter(([, value]) => value !== ''),
    ...[...pod.annotations]
      .filter(([key]) => key.startsWith(ANNOTATION) && key !== `${ANNOTATION}service.name`)
      .map(([key, value]) => [key.slice(ANNOTATION.length), contentOf(value)] as const),
  ]);
  for (const pair of (textAt(env.find(ATTRIBUTES), 'value') ?? '').split(',')) {
    const [key = '', ...rest] = pair.trim().split('=');
    if (rest.length === 1) attributes.delete(key);
  }
  return attributes;
}

/** From the pod's annotation or, where the Instrumentation allows it, its labels. */
function declared(pod: Pod, spec: Node | undefined, attribute: string, ...labels: string[]): string | undefined {
  const usable = booleanAt(spec, 'defaults', 'useLabelsForResourceAttributes') ? labels : [];
  const nodes = [
    pod.annotations.get(ANNOTATION + attribute),
    ...usable.map((label) => pod.labels.get(`app.kubernetes.io/${label}`)),
  ];
  return nodes.map((node) => textAt(node)).find(Boolean);
}

/** The image's tag, its digest, or both. */
function versionOf(image = ''): string {
  const [name = '', digest] = image.split('@');
  return [/:([^:/]+)$/.exec(name)?.[1], digest].filter(Boolean).join('@');
}

function addExporter(env: EnvEditor, exporter: Node | undefined): void {
  const endpoint = scalarAt(exporter, 'endpoint');
  if (endpoint?.text) env.appendIfFree(literal('OTEL_EXPORTER_OTLP_ENDPOINT', endpoint));
  const tls = at(exporter, 'tls');
  const [secret, configMap] = [textAt(tls, 'secretName') ?? '', textAt(tls, 'configMapName')];
  const files = { CERTIFICATE: 'ca_file', CLIENT_CERTIFICATE: 'cert_file', CLIENT_KEY: 'key_file' };
  for (const [name, key] of Object.entries(files)) {
    const file = textAt(tls, key);
    const folder = `/otel-auto-instrumentation-${key === 'ca_file' && configMap ? `configmap-${configMap}` : `secret-${secret}`}`;
    if (file)
      env.appendIfFree(
        literal(`OTEL_EXPORTER_OTLP_${name}`, file.startsWith('/') ? file : `${folder}/${file}`, at(tls, key)),
      );
  }
}

function addSampling(env: EnvEditor, spec: Node | undefined): void {
  const propagators = itemsAt(spec, 'propagators').map((each) => textAt(each));
  if (propagators.length > 0)
    env.appendIfFree(literal('OTEL_PROPAGATORS', propagators.join(), at(spec, 'propagators')));
  const [type, argument] = [scalarAt(spec, 'sampler', 'type'), scalarAt(spec, 'sampler', 'argument')];
  if (!type?.text || env.find('OTEL_TRACES_SAMPLER') || env.find('OTEL_TRACES_SAMPLER_ARG')) return;
  env.append(literal('OTEL_TRACES_SAMPLER', type));
  if (argument?.text) env.append(literal('OTEL_TRACES_SAMPLER_ARG', argument));
}

/** The two addresses, and the Instrumentation's `env`. */
export function addCommonEnv(env: EnvEditor, spec: Node | undefined): void {
  env.prependIfFree(fieldEntry('OTEL_POD_IP', 'status.podIP'));
  env.prependIfFree(fieldEntry('OTEL_NODE_IP', 'status.hostIP'));
  env.appendIfFree(...mapsAt(spec, 'env'));
}

/** The variables that configure the SDK of any language. */
export function addSdkConfig(env: EnvEditor, pod: Pod, spec: Node | undefined): void {
  const attributes = attributesOf(env, pod, spec);
  const isOwnerKnown = ownersOf(pod) !== undefined;
  const ownerName = isOwnerKnown
    ? NAME_SOURCES.map((kind) => attributes.get(`k8s.${kind}.name`)).find(Boolean)
    : unknown('name of the pod’s owner');
  const name = declared(pod, spec, 'service.name', 'instance', 'name') ?? ownerName ?? nameOf(env.container);
  env.appendIfFree(literal('OTEL_SERVICE_NAME', name));
  addExporter(env, at(spec, 'exporter'));
  const readField = (key: string, variable: string, path: string): void => {
    env.append(fieldEntry(variable, path));
    attributes.set(key, `$(${variable})`);
  };
  readField('k8s.pod.name', POD_NAME, 'metadata.name');
  if (booleanAt(spec, 'resource', 'addK8sUIDAttributes') && !attributes.get('k8s.pod.uid')) {
    readField('k8s.pod.uid', `${ATTRIBUTES}_POD_UID`, 'metadata.uid');
  }
  const own = textAt(env.find(ATTRIBUTES), 'value') ?? '';
  const version = declared(pod, spec, 'service.version', 'version') ?? versionOf(textAt(env.container, 'image'));
  if (version && !own.includes('service.version')) attributes.set('service.version', version);
  if (!attributes.get('k8s.node.name')) readField('k8s.node.name', NODE_NAME, 'spec.nodeName');
  const pairs = [...attributes]
    .sort(([a], [b]) => byText(a, b))
    .map(([key, value], index) => concat(index > 0 ? ',' : '', `${key}=`, value));
  const text = concatAll(isOwnerKnown ? pairs : [...pairs, unknown('attributes of the pod’s owners')]);
  env.extend(ATTRIBUTES, text, '', concat(own.endsWith(',') ? '' : ',', text));
  addSampling(env, spec);
  env.moveToEnd(ATTRIBUTES);
}
