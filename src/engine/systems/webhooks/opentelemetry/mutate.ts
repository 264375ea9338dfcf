import { editContainers } from '../../../controllers/first-pod.ts';
import type { Cluster } from '../../../model/cluster.ts';
import { defineRule, type Finding } from '../../../model/finding.ts';
import { at, itemsAt, type MapNode, mapsAt, type Writer } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import type { Pod } from '../../../model/pod.ts';
import { nameOf } from '../../entries.ts';
import { EnvEditor } from '../../env-editor.ts';
import { skipping } from './annotations.ts';
import { targetsOf } from './container-names.ts';
import { ATTRIBUTES } from './names.ts';
import { type Request, requestsOf } from './requests.ts';
import { addCommonEnv, addSdkConfig, NODE_NAME } from './sdk-config.ts';

const breaksPod = defineRule(
  'webhook-invalid-pod',
  'error',
  'A webhook’s edit makes a pod that the API server refuses.',
  'Change the entry that the webhook edits, as the message says, or switch the injection off for this pod.',
);

const isInjected = ({ spec }: Pod): boolean =>
  itemsAt(spec, 'initContainers').some((container) =>
    nameOf(container).startsWith('opentelemetry-auto-instrumentation-'),
  ) ||
  itemsAt(spec, 'containers').some(
    (container) =>
      nameOf(container) !== 'otc-container' && itemsAt(container, 'env').some((entry) => nameOf(entry) === NODE_NAME),
  );

function obstacleIn(
  env: EnvEditor,
  { language, annotation, platform }: Request,
  own: readonly MapNode[],
): Finding | undefined {
  const container = nameOf(env.container);
  const referenced = language.extended?.find((name) => at(env.find(name), 'valueFrom'));
  if (referenced) {
    const cause = `Container ${container} sets ${referenced} with valueFrom, to which it cannot add.`;
    return skipping(
      annotation,
      cause,
      `Read the source into another name, and set ${referenced} to a $(…) reference to that.`,
      referenced,
    );
  }
  const { refused = '', platform: [key, ...platforms] = [''] } = language;
  if (refused && (env.find(refused) ?? own.find((entry) => nameOf(entry) === refused))) {
    return skipping(annotation, `${refused} is set already for container ${container}.`, 'Take it out.', refused);
  }
  return platform && !platforms.includes(platform)
    ? skipping(annotation, `It does not know this ${key}.`, `Use ${platforms.join(' or ')}.`)
    : undefined;
}

function inject(container: MapNode, request: Request, pod: Pod, writer: Writer, findings: Finding[]): MapNode {
  const { language, instrumentation, platform } = request;
  const spec = at(instrumentation.node, 'spec');
  const section = language.section === undefined ? undefined : at(spec, language.section);
  const env = new EnvEditor(
    container,
    writer,
    `the OpenTelemetry webhook, for Instrumentation ${instrumentation.name}`,
  );
  const obstacle = obstacleIn(env, request, mapsAt(section, 'env'));
  if (obstacle) {
    findings.push(obstacle);
    return container;
  }
  env.appendIfFree(...mapsAt(section, 'env'));
  language.before?.(env);
  addCommonEnv(env, spec);
  language.after?.(env, section, platform);
  const referenced = at(env.find(ATTRIBUTES), 'valueFrom');
  if (referenced) {
    const summary = `The OpenTelemetry webhook gives ${ATTRIBUTES} a value beside its valueFrom, and the API server refuses the pod.`;
    const remedy = `Read the source into another name, and set ${ATTRIBUTES} to a $(…) reference to that.`;
    findings.push(breaksPod({ at: headOriginOf(referenced), summary, remedy, variable: ATTRIBUTES }));
  }
  addSdkConfig(env, pod, spec);
  return env.finish();
}

export function mutate(pod: Pod, cluster: Cluster, writer: Writer): Pod {
  const { requests, findings } = requestsOf(pod, cluster);
  if (requests.length + findings.length === 0 || isInjected(pod)) return pod;
  const spec = requests.reduce((edited, request) => {
    const names = targetsOf(request, pod, findings);
    return editContainers(edited, (container) =>
      names.includes(nameOf(container)) ? inject(container, request, pod, writer, findings) : container,
    );
  }, pod.spec);
  const refusal = pod.refusal ?? findings.find(({ severity }) => severity === 'error');
  return { ...pod, spec, refusal, findings: [...pod.findings, ...findings] };
}
