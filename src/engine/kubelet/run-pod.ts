import { firstError } from '../api-server/accept.ts';
import { ALL_CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import { mergeCaveats } from '../model/caveat.ts';
import type { Cluster } from '../model/cluster.ts';
import { type LaterRows, withLaterRows } from '../model/container.ts';
import type { LinkSet } from '../model/definition.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { into, intoNamed, type Traced } from '../model/history.ts';
import { type MapNode, mapsAt, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Pod } from '../model/pod.ts';
import type { Value } from '../model/value.ts';
import type { Container, Row, Word } from '../report.ts';
import type { ImageVariable } from '../runtime/images.ts';
import { definitionsBelow } from './below.ts';
import { withheldCaveats } from './caveats.ts';
import type { ContainerContext } from './context.ts';
import { ContainerDefinitions } from './definitions.ts';
import { linkSetOf } from './link-set.ts';
import { foldRows, linkRowsOf } from './rows.ts';
import { runContainer, type WordAt } from './run-container.ts';
import { volumeFaults } from './volumes.ts';
import { runsOnWindows, WINDOWS_NOTE } from './windows.ts';

const waitsForInit = defineRule(
  'init-blocked',
  'error',
  'A container waits for an init container that cannot start.',
  'Mend the init container first. Its own finding says why it cannot start.',
);

/** One container after the kubelet. */
export interface Started {
  readonly container: Container;
  readonly spec: MapNode;
  readonly findings: readonly Finding[];
}

/** Finds what is worth saying of a container once its variables are set. */
export type Diagnose = (context: ContainerContext, words: readonly WordAt[]) => Finding[];

export type EnvByImage = ReadonlyMap<string, readonly ImageVariable[]>;

function historyOf({ workload, spec }: Pod, list: string, container: MapNode): Traced {
  const template = { node: workload.template, past: workload.pastTemplates ?? [] };
  const { past } = into(template, 'spec');
  return { node: container, past: intoNamed(into({ node: spec, past }, list), textAt(container, 'name') ?? '').past };
}

/** A function of its own, so that the container does not keep the kubelet's context alive. */
const laterRows = (env: () => readonly Row[], links: LinkSet): LaterRows => ({
  env,
  linkRows: () => linkRowsOf(links),
});

function valuesOf(words: readonly Word[], field: Word['field']): Value[] | undefined {
  const values = words.filter((word) => word.field === field).map(({ value }) => value);
  return values.length > 0 ? values : undefined;
}

function roleOf(list: (typeof ALL_CONTAINER_LISTS)[number], spec: MapNode): Container['role'] {
  if (list === 'initContainers') return textAt(spec, 'restartPolicy') === 'Always' ? 'sidecar' : 'init';
  return list === 'containers' ? 'regular' : 'ephemeral';
}

function waitingFor({ container, spec }: Started): Finding {
  return waitsForInit({
    at: headOriginOf(spec),
    summary: `Init container ${container.container} cannot start, so the containers after it wait.`,
    remedy: `Mend ${container.container} first.`,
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
  const { workload, namespace, refusal } = pod;
  const unmounted = refusal ? [] : volumeFaults(pod, cluster);
  const waits: Finding[] = [];
  const started: Started[] = [];
  const uses = new Map<string, number>();
  for (const list of ALL_CONTAINER_LISTS) {
    for (const spec of mapsAt(pod.spec, list)) {
      const links = pod.host?.linksFor?.(spec) ?? linkSetOf(pod, cluster);
      const image = textAt(spec, 'image');
      const imageEnv = envByImage.get(image ?? '');
      const context: ContainerContext = {
        pod,
        cluster,
        spec,
        history: historyOf(pod, list, spec),
        isWindows: runsOnWindows(pod.spec, spec, imageEnv),
        links,
        defined: new ContainerDefinitions(),
        findings: [],
      };
      const wordsAt = runContainer(context);
      const words = wordsAt.map(({ word }) => word);
      const name = textAt(spec, 'name') ?? '';
      const use = (uses.get(name) ?? 0) + 1;
      uses.set(name, use);
      const table = foldRows(context.defined, links, definitionsBelow(context, imageEnv));
      const isStopped = firstError(context.findings) !== undefined;
      const role = roleOf(list, spec);
      // The kubelet starts an ephemeral container at once, so that a pod which is stuck in its init can be debugged.
      const obstacles = role === 'ephemeral' ? unmounted : [...unmounted, ...waits];
      const id = `${podId}/${name}${use > 1 ? `#${use}` : ''}`;
      const caveats = [
        ...(workload.caveats ?? []),
        ...context.defined.caveats,
        ...withheldCaveats(table.ownEnv, words),
      ];
      const command = valuesOf(words, 'command');
      const args = valuesOf(words, 'args');
      const body: Omit<Container, 'env'> = {
        id,
        namespace,
        kind: workload.owner.kind,
        workload: workload.workload,
        ...(workload.variant && { variant: workload.variant }),
        container: name,
        role,
        ...(image && { image }),
        status: refusal ? 'rejected' : isStopped || obstacles.length > 0 ? 'blocked' : 'starts',
        ...headOriginOf(spec),
        ...(command && { command }),
        ...(args && { args }),
        words,
        ownEnv: table.ownEnv,
        unset: table.unset,
        layers: table.layers,
        counts: table.counts,
        openSources: context.defined.openSources,
        ...(caveats.length > 0 && {
          caveats: mergeCaveats(
            caveats.map((caveat) => ({ ...caveat, containers: [id] })),
            ({ message }) => message,
          ),
        }),
        notes: [
          ...pod.notes.filter((note) => (note.container ?? name) === name).map(({ container: _, ...note }) => note),
          ...(context.isWindows ? [WINDOWS_NOTE] : []),
        ],
      };
      const findings = [
        ...(refusal ? [refusal] : []),
        ...obstacles,
        ...context.findings,
        ...pod.findings,
        ...diagnose(context, wordsAt),
      ];
      const result = { container: withLaterRows(body, laterRows(table.allRows, links)), spec, findings };
      started.push(result);
      if (isStopped && !refusal && list === 'initContainers' && obstacles.length === 0) waits.push(waitingFor(result));
    }
  }
  return started;
}
