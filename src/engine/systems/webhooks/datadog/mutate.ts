import { editContainers } from '../../../controllers/first-pod.ts';
import type { Caveat } from '../../../model/caveat.ts';
import type { Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import {
  at,
  itemsAt,
  type MapNode,
  type Node,
  type Scalar,
  scalarAt,
  textAt,
  type Writer,
} from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { hasUnknownController, type Pod } from '../../../model/pod.ts';
import { concat, unknown } from '../../../model/value.ts';
import { fieldEntry, literal, nameOf } from '../../entries.ts';
import { EnvEditor } from '../../env-editor.ts';
import { notInjected } from '../findings.ts';
import { type ClusterAgent, findClusterAgent, settingsOf } from './cluster-agent.ts';
import { ENABLED, PREFIX } from './names.ts';

const MODES = ['hostip', 'service', 'socket', 'csi'];
const ADDRESSES = ['DD_AGENT_HOST', 'DD_TRACE_AGENT_URL', 'DD_DOGSTATSD_URL'];
const TAGS = ['env', 'service', 'version'];

const isTrue = (node: Node | undefined): boolean => textAt(node) === 'true';
const variableOf = (tag: string): string => `DD_${tag.toUpperCase()}`;

/** The label where the webhook does not look for it, or with a value that it does not know. */
function strayLabel({ labels, annotations, workload }: Pod): Finding[] {
  const isBuiltIn = !workload.system && !hasUnknownController(workload);
  const own = labels.get(ENABLED);
  const onOwner = isBuiltIn ? at(workload.owner.node, 'metadata', 'labels', ENABLED) : undefined;
  const stray = own ?? [annotations.get(ENABLED), onOwner].find(isTrue);
  if (!stray || textAt(own) === 'false') return [];
  const place = stray === onOwner ? `a label of the ${workload.owner.kind}` : 'an annotation';
  const cause = own
    ? 'It knows only "true" and "false", in lower case.'
    : `${ENABLED} is ${place}, and it reads only the pod’s labels.`;
  const remedy = `Give the pod template the label ${ENABLED}: "true".`;
  return [
    notInjected({ at: headOriginOf(stray), summary: `The Datadog webhook injects nothing here. ${cause}`, remedy }),
  ];
}

function excluded({ namespace, labels }: Pod): Finding[] {
  const summary = `The Datadog webhook injects nothing here. It leaves out kube-system and the Agent’s own namespace, and this is ${namespace}.`;
  const label = labels.get(ENABLED);
  return isTrue(label) ? [notInjected({ at: headOriginOf(label), summary, remedy: 'Set the variables in env.' })] : [];
}

function addressEntries(mode: Scalar | undefined, agent: ClusterAgent | undefined): MapNode[] {
  const chosen = textAt(mode)?.toLowerCase();
  if (chosen === 'socket' || chosen === 'csi') {
    return [
      literal('DD_TRACE_AGENT_URL', concat('unix://', unknown('path of the Agent’s APM socket')), mode),
      literal('DD_DOGSTATSD_URL', concat('unix://', unknown('path of the Agent’s DogStatsD socket')), mode),
    ];
  }
  if (chosen !== 'service') return [fieldEntry('DD_AGENT_HOST', 'status.hostIP')];
  const service = agent?.localService
    ? `${agent.localService.text}.${agent.namespace}`
    : unknown('the Agent’s Service and namespace');
  return [literal('DD_AGENT_HOST', concat(service, '.svc.cluster.local'), mode)];
}

function tagEntries(read: (key: string) => Scalar | undefined): MapNode[] {
  return TAGS.flatMap((tag) => {
    const label = read(`tags.datadoghq.com/${tag}`);
    return label ? literal(variableOf(tag), label) : [];
  });
}

/** The owner's labels count only where the pod has none of the three. */
function tagsOf({ labels, workload }: Pod, caveats: Caveat[]): MapNode[] {
  const own = tagEntries((key) => labels.get(key));
  if (own.length > 0) return own;
  const { owner, controller, system } = workload;
  if (system || hasUnknownController(workload)) {
    const message = `Datadog takes its tags from the labels of the pod’s owner, which the controller of ${owner.kind} ${owner.name} decides.`;
    caveats.push({ ...headOriginOf(at(owner.node, 'kind')), message, variables: TAGS.map(variableOf) });
    return [];
  }
  const holder = controller === 'CronJob' ? at(owner.node, 'spec', 'jobTemplate') : owner.node;
  return tagEntries((key) => scalarAt(holder, 'metadata', 'labels', key));
}

function libraryCaveats({ annotations }: Pod, agent: ClusterAgent | undefined): Caveat[] {
  const asking = [...annotations].find(
    ([key]) => key.startsWith(PREFIX) && /-lib\.(?:version|custom-image)$/.test(key),
  );
  const cause = asking?.[1] ?? (isTrue(agent?.instruments) ? agent?.instruments : undefined);
  const message =
    'Datadog’s injection of tracing libraries is not modelled. It adds init containers and variables, such as LD_PRELOAD.';
  return cause ? [{ ...headOriginOf(cause), message }] : [];
}

const withCaveats = (pod: Pod, caveats: readonly Caveat[]): Pod =>
  caveats.length > 0
    ? { ...pod, workload: { ...pod.workload, caveats: [...(pod.workload.caveats ?? []), ...caveats] } }
    : pod;

export function mutate(pod: Pod, cluster: Cluster, writer: Writer): Pod {
  const found = findClusterAgent(cluster);
  const agent = found && settingsOf(found);
  const label = pod.labels.get(ENABLED);
  const skipped = (findings: readonly Finding[]): Pod => ({ ...pod, findings: [...pod.findings, ...findings] });
  if (textAt(label) === 'false' || textAt(agent?.enabled) === 'false') return pod;
  if (['kube-system', agent?.namespace].includes(pod.namespace)) return skipped(excluded(pod));
  const caveats = libraryCaveats(pod, agent);
  if (![label, agent?.mutateUnlabelled, agent?.instruments].some(isTrue))
    return withCaveats(skipped(strayLabel(pod)), caveats);
  const mode = [pod.labels.get(`${PREFIX}config.mode`), agent?.mode].find((each) =>
    MODES.includes(textAt(each)?.toLowerCase() ?? ''),
  );
  if (!mode) {
    const message = `Datadog’s mode is not in the files, and is taken to be hostip. In the mode socket, which its installers often choose, two URLs take the place of DD_AGENT_HOST. The label ${PREFIX}config.mode settles it.`;
    caveats.push({ ...headOriginOf(label), message, variables: ADDRESSES });
  }
  const [address, tags] = [addressEntries(mode, agent), tagsOf(pod, caveats)];
  const initContainers = itemsAt(pod.spec, 'initContainers');
  const spec = editContainers(pod.spec, (container) => {
    const env = new EnvEditor(container, writer, 'the Datadog webhook');
    const origin = `it-${initContainers.includes(container)},cn-${nameOf(container)},pu-$(DD_INTERNAL_POD_UID)`;
    const identity = [
      fieldEntry('DD_ENTITY_ID', 'metadata.uid'),
      literal('DD_EXTERNAL_ENV', origin),
      fieldEntry('DD_INTERNAL_POD_UID', 'metadata.uid'),
    ];
    for (const entry of [...address, ...identity, ...tags]) env.prependIfFree(entry);
    return env.finish();
  });
  return withCaveats({ ...pod, spec }, caveats);
}
