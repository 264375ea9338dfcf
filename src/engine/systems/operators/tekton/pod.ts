import { withEntry } from '../../../model/build.ts';
import type { Caveat } from '../../../model/caveat.ts';
import type { Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { at, itemsAt, type MapNode, mapAt, mapsAt, type Node, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import type { Workload } from '../../../model/pod.ts';
import { unknown } from '../../../model/value.ts';
import { literal, nameOf } from '../../entries.ts';
import { type Merge, mergedContainer } from '../merge.ts';
import {
  asWritten,
  author,
  type Built,
  creditedList,
  dropFix,
  listWriter,
  OperatorEnv,
  refusesEnv,
} from '../operator-env.ts';
import { type Lookup, parameterCaveats, withParameters } from '../parameters.ts';
import { caveatAt, containerFrom, scratchVolumes, titleOf, unlessComplete, workloadOf } from '../pods.ts';
import { ID, STEP_ACTION } from './names.ts';
import { referenced, type TaskRun } from './runs.ts';
import { lookupIn, overDefaults, parameterIn, passedBy, pathsOf, VARIABLE } from './variables.ts';

/** What Tekton's ConfigMap `config-defaults` says. */
export interface Defaults {
  readonly podTemplate: Node | undefined;
  readonly forbidden: readonly string[];
}

const TEKTON = author(ID, 'Tekton', 'operator');
const STEP_TEMPLATE = listWriter(
  'stepTemplate',
  -1,
  'Every step gets the stepTemplate’s entries whose names it does not set.',
);
const POD_TEMPLATE = listWriter(
  'podTemplate',
  2 * TEKTON.writer.rank,
  'Tekton adds the podTemplate’s env at the end of every step’s.',
);
const INTO_TEMPLATE: Merge = { base: 'the stepTemplate', patch: 'the step', mendsSources: true };
const FIELDS = ['image', 'env', 'envFrom', 'command', 'args', 'script', 'volumeMounts'];
const ORDER =
  'A step’s new names come before those of the stepTemplate, so its $(VAR) cannot see them. The env of a run’s podTemplate comes last. Sidecars get neither.';

const containerOf = (name: string, step: Node | undefined, lookup: Lookup): MapNode =>
  withParameters(
    containerFrom(name, step, FIELDS, { resources: at(step, 'computeResources') ?? at(step, 'resources') }),
    VARIABLE,
    lookup,
  );

/** Only a Task has to declare its parameters. One that is written into a run or a pipeline inherits more. */
function undeclared({ owner, task }: TaskRun, step: Node): Finding[] {
  if (owner.kind !== 'Task') return [];
  const declared = itemsAt(task, 'params').map(nameOf);
  return itemsAt(step, 'env').flatMap((entry) => {
    const names = Array.from((textAt(entry, 'value') ?? '').matchAll(VARIABLE), ([, inner = '']) => inner);
    const name = names
      .filter((inner) => inner.startsWith('params'))
      .map(parameterIn)
      .find((each) => each && !declared.includes(each));
    if (!name) return [];
    const summary = `${nameOf(entry)} refers to the parameter ${name}, which ${titleOf(owner)} does not declare, so Tekton refuses it.`;
    return refusesEnv({
      at: headOriginOf(at(entry, 'value')),
      summary,
      remedy: 'Add it to spec.params.',
      variable: nameOf(entry),
    });
  });
}

/** A step with a `ref` takes its fields from a StepAction. */
function stepOf(run: TaskRun, name: string, step: MapNode, lookup: Lookup, cluster: Cluster, caveats: Caveat[]): Built {
  const reference = at(step, 'ref');
  const own = containerOf(name, step, lookup);
  if (!reference) return { container: own, findings: undeclared(run, step) };
  const action = at(referenced(STEP_ACTION, reference, run.owner, cluster)?.node, 'spec');
  if (!action)
    caveats.push(
      caveatAt(reference, `The StepAction of ${name} in ${titleOf(run.owner)} is not provided, so its env is unknown.`),
    );
  const inner = lookupIn(overDefaults(action, passedBy(step, lookup), false), run.context);
  const taken = containerOf(name, action, inner);
  const summary = 'A step with a ref takes its env from the StepAction, and Tekton refuses one that has its own.';
  const details = { summary, remedy: 'Pass the values as params.', realError: 'env cannot be used with Ref' };
  return {
    container: { ...own, entries: new Map([...own.entries, ...[...taken.entries].filter(([key]) => key !== 'name')]) },
    findings: at(step, 'env') ? [refusesEnv({ at: headOriginOf(at(step, 'env')), ...details })] : [],
  };
}

/** The entries of the pod templates. Of those with one name, the strongest template's count. */
function podEntries(templates: readonly (Node | undefined)[], lookup: Lookup): { kept: MapNode[]; beaten: MapNode[] } {
  const [kept, beaten]: [MapNode[], MapNode[]] = [[], []];
  for (const template of templates) {
    const taken = new Set(kept.map(nameOf));
    for (const entry of mapsAt(creditedList(containerOf('', template, lookup), POD_TEMPLATE), 'env'))
      (taken.has(nameOf(entry)) ? beaten : kept).push(entry);
  }
  return { kept, beaten };
}

function forbiddenIn({ podTemplates }: TaskRun, forbidden: readonly string[]): Finding[] {
  const entries = podTemplates.flatMap((template) => itemsAt(template, 'env'));
  return entries
    .filter((entry) => forbidden.includes(nameOf(entry)))
    .map((entry) =>
      refusesEnv({
        at: headOriginOf(entry),
        summary: `${nameOf(entry)} is in Tekton’s default-forbidden-env, so a podTemplate may not set it.`,
        remedy: 'Set it in the step.',
        realError: `PodTemplate cannot update a forbidden env: ${nameOf(entry)}`,
        variable: nameOf(entry),
        fixes: [dropFix(entry)],
      }),
    );
}

export function podOf(run: TaskRun, defaults: Defaults | undefined, cluster: Cluster): Workload {
  const { owner, task, variant } = run;
  const lookup = lookupIn(run.parameters, new Map([...run.context, ...pathsOf(task)]));
  const written = mapAt(task, 'stepTemplate');
  const template = written && asWritten(creditedList(containerOf('', written, lookup), STEP_TEMPLATE));
  const forbidden = defaults?.forbidden ?? [];
  const { kept, beaten } = podEntries([...run.podTemplates, defaults?.podTemplate], lookup);
  const last = kept.filter((entry) => !forbidden.includes(nameOf(entry)));
  const refusals = forbiddenIn(run, forbidden);
  const caveats: Caveat[] = [];
  const steps = mapsAt(task, 'steps').map((step, index) => {
    const name = `step-${nameOf(step) || `unnamed-${index}`}`;
    const { container, findings } = mergedContainer(
      template,
      stepOf(run, name, step, lookup, cluster, caveats),
      INTO_TEMPLATE,
    );
    const env = new OperatorEnv(
      { container: withEntry(container, 'script', undefined), findings: [...findings, ...refusals] },
      TEKTON,
    );
    if (itemsAt(container, 'command').length === 0 && !at(container, 'script'))
      env.override([literal('TEKTON_PLATFORM_COMMANDS', unknown('the image’s entrypoint for each platform'))]);
    for (const entry of beaten) env.remember(entry, 'shadowed', 'A more specific podTemplate has this name too.');
    return env.override(last, 'The podTemplate', 'Take it out of the one that you do not mean.').build();
  });
  const containers = [
    ...steps,
    ...mapsAt(task, 'sidecars').map((each) => asWritten(containerOf(`sidecar-${nameOf(each)}`, each, lookup))),
  ];
  const unseen =
    'Tekton’s ConfigMap config-defaults is not provided. Its default-pod-template may set variables in every step.';
  return workloadOf(TEKTON, owner, cluster, {
    variant,
    controller: 'TaskRun',
    name: owner.name,
    containers,
    metadata: [at(owner.node, 'metadata'), at(task, 'metadata')],
    fields: { serviceAccountName: run.serviceAccount, volumes: scratchVolumes(task) },
    order: template || kept.length > 0 ? ORDER : undefined,
    caveats: [
      ...caveats,
      ...parameterCaveats(containers, titleOf(owner)),
      ...(defaults ? [] : unlessComplete(cluster, caveatAt(at(owner.node, 'kind'), unseen))),
    ],
  });
}
