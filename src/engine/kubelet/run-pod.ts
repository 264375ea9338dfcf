import { firstError } from '../api-server/accept.ts';
import { ALL_CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import type { Caveat } from '../model/caveat.ts';
import type { Cluster } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { into, intoNamed, type Traced } from '../model/history.ts';
import { flat, flatMap } from '../model/lists.ts';
import { type MapNode, mapsAt, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Pod } from '../model/pod.ts';
import { sizeOf } from '../model/value.ts';
import type { Container } from '../report.ts';
import type { ImageVariable } from '../runtime/images.ts';
import { definitionsBelow } from './below.ts';
import type { ContainerContext } from './context.ts';
import { ContainerDefinitions } from './definitions.ts';
import { caveatsOf, describeContainer, type Result } from './describe.ts';
import { linkSetOf } from './link-set.ts';
import { runContainer, type WordAt } from './run-container.ts';
import { volumeFaults } from './volumes.ts';
import { runsOnWindows } from './windows.ts';

const waitsForInit = defineRule(
  'init-blocked',
  'error',
  'A container waits for an init container that cannot start.',
  'Mend the init container first. Its own finding says why it cannot start.',
);

/** One container after the kubelet. */
export interface Started {
  readonly id: string;
  readonly spec: MapNode;
  readonly findings: readonly Finding[];
  readonly caveats: readonly Caveat[];
  /** The characters of all its values that had a `$(VAR)`. */
  readonly expanded: number;
  /** Its rows are put together when this is first called, which a check that has nothing to say never does. */
  container(): Container;
}

/** Finds what is worth saying of a container once its variables are set. */
export type Diagnose = (context: ContainerContext, words: readonly WordAt[]) => Finding[];

export type EnvByImage = ReadonlyMap<string, readonly ImageVariable[]>;

type ContainerList = (typeof ALL_CONTAINER_LISTS)[number];

function historyOf({ workload, spec }: Pod, list: string, container: MapNode): Traced {
  const template = { node: workload.template, past: workload.pastTemplates ?? [] };
  const { past } = into(template, 'spec');
  return { node: container, past: intoNamed(into({ node: spec, past }, list), textAt(container, 'name') ?? '').past };
}

/** A function of its own, so that nothing keeps the kubelet's context alive once the container is described. */
function later(context: ContainerContext, result: Result, caveats: readonly Caveat[]): () => Container {
  let waiting: [ContainerContext, Result] | undefined = [context, result];
  let container: Container;
  return () => {
    if (waiting) container = describeContainer(...waiting, caveats);
    waiting = undefined;
    return container;
  };
}

function roleOf(list: ContainerList, spec: MapNode): Container['role'] {
  if (list === 'initContainers') return textAt(spec, 'restartPolicy') === 'Always' ? 'sidecar' : 'init';
  return list === 'containers' ? 'regular' : 'ephemeral';
}

function waitingFor(name: string, spec: MapNode): Finding {
  return waitsForInit({
    at: headOriginOf(spec),
    summary: `Init container ${name} cannot start, so the containers after it wait.`,
    remedy: `Mend ${name} first.`,
    realError: 'PodInitializing',
  });
}

/** Starts a pod's containers in order. `podId` is the front part of their ids. */
export function runPod(
  pod: Pod,
  podId: string,
  cluster: Cluster,
  envByImage: EnvByImage,
  diagnose: Diagnose,
): Started[] {
  const { refusal } = pod;
  const unmounted = refusal ? [] : volumeFaults(pod, cluster);
  const waits: Finding[] = [];
  const uses = new Map<string, number>();
  const start = (spec: MapNode, list: ContainerList): Started => {
    const imageEnv = envByImage.get(textAt(spec, 'image') ?? '');
    const context: ContainerContext = {
      pod,
      cluster,
      spec,
      history: historyOf(pod, list, spec),
      isWindows: runsOnWindows(pod.spec, spec, imageEnv),
      links: pod.host?.linksFor?.(spec) ?? linkSetOf(pod, cluster),
      defined: new ContainerDefinitions(),
      findings: [],
    };
    const wordsAt = runContainer(context);
    const words = wordsAt.map(({ word }) => word);
    const name = textAt(spec, 'name') ?? '';
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    const id = `${podId}/${name}${use > 1 ? `#${use}` : ''}`;
    const isStopped = firstError(context.findings) !== undefined;
    const role = roleOf(list, spec);
    // The kubelet starts an ephemeral container at once, so that a pod which is stuck in its init can be debugged.
    const obstacles = role === 'ephemeral' ? unmounted : unmounted.concat(waits);
    const status = refusal ? 'rejected' : isStopped || obstacles.length > 0 ? 'blocked' : 'starts';
    const result: Result = { id, role, status, words, below: definitionsBelow(context, imageEnv) };
    const caveats = caveatsOf(context, result);
    const findings = flat([
      refusal ? [refusal] : [],
      obstacles,
      context.findings,
      pod.findings,
      diagnose(context, wordsAt),
    ]);
    if (isStopped && !refusal && list === 'initContainers' && obstacles.length === 0)
      waits.push(waitingFor(name, spec));
    const expanded = words.reduce(
      (size, { steps, value }) => size + (steps.length > 0 ? sizeOf(value) : 0),
      context.defined.expanded,
    );
    return { id, spec, findings, caveats, expanded, container: later(context, result, caveats) };
  };
  return flatMap(ALL_CONTAINER_LISTS, (list) => mapsAt(pod.spec, list).map((spec) => start(spec, list)));
}
