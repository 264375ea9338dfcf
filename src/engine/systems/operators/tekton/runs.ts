import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { at, itemsAt, type Node, textAt } from '../../../model/node.ts';
import { nameOf } from '../../entries.ts';
import { unknownNode } from '../parameters.ts';
import { leftOut, titleOf } from '../pods.ts';
import { PIPELINE, TASK } from './names.ts';
import { lookupIn, overDefaults, type Parameters, passedBy } from './variables.ts';

/** One task, with all that its pod is made from. */
export interface TaskRun {
  readonly owner: ApiObject;
  /** Its name in a pipeline. */
  readonly variant?: string;
  readonly task: Node;
  readonly parameters: Parameters;
  /** The `context.*` variables that the files decide. */
  readonly context: ReadonlyMap<string, string>;
  /** Strongest first. */
  readonly podTemplates: readonly (Node | undefined)[];
  readonly serviceAccount?: Node;
}

/** The object that a `taskRef`, a `pipelineRef` or a step's `ref` names, where it is one of the namespace. */
export function referenced(
  type: string,
  reference: Node | undefined,
  owner: ApiObject,
  cluster: Cluster,
): ApiObject | undefined {
  const kind = textAt(reference, 'kind');
  if (at(reference, 'resolver') ?? at(reference, 'bundle') ?? (kind && !type.startsWith(`${kind}.`))) return undefined;
  return cluster.get(type, owner.namespace, textAt(reference, 'name') ?? '');
}

const notProvided = (what: string, place: Node | undefined, owner: ApiObject): Finding =>
  leftOut(
    place ?? at(owner.node, 'kind'),
    `${titleOf(owner)} runs a ${what} that is not among the files, so its containers are left out.`,
    `Add the ${what}, and refer to it by name.`,
  );

function contextOf({ kind, name, namespace }: ApiObject, task: ApiObject | undefined): Map<string, string> {
  const own = `context.${kind.charAt(0).toLowerCase()}${kind.slice(1)}.name`;
  return new Map([
    ['context.taskRun.namespace', namespace],
    ['context.pipelineRun.namespace', namespace],
    ['context.task.name', task?.name ?? ''],
    [own, name],
  ]);
}

export function runOfTask(owner: ApiObject): TaskRun[] {
  const task = at(owner.node, 'spec');
  const parameters = overDefaults(task, new Map(), true);
  return task ? [{ owner, task, parameters, context: contextOf(owner, owner), podTemplates: [] }] : [];
}

export function runOfTaskRun(owner: ApiObject, cluster: Cluster, findings: Finding[]): TaskRun[] {
  const spec = at(owner.node, 'spec');
  const named = referenced(TASK, at(spec, 'taskRef'), owner, cluster);
  const task = at(named?.node, 'spec') ?? at(spec, 'taskSpec') ?? at(owner.node, 'status', 'taskSpec');
  if (!task) {
    findings.push(notProvided('Task', at(spec, 'taskRef'), owner));
    return [];
  }
  const context = contextOf(owner, named);
  const parameters = overDefaults(task, passedBy(spec, lookupIn(new Map(), context)), false);
  return [
    {
      owner,
      task,
      parameters,
      context,
      podTemplates: [at(spec, 'podTemplate')],
      serviceAccount: at(spec, 'serviceAccountName'),
    },
  ];
}

function matrixOf(step: Node): [string, Node][] {
  const included = itemsAt(step, 'matrix', 'include').flatMap((each) => itemsAt(each, 'params'));
  return [...itemsAt(step, 'matrix', 'params'), ...included]
    .map(nameOf)
    .map((name) => [name, unknownNode(`${name} of the matrix`)]);
}

/** The tasks of a Pipeline or a PipelineRun. */
export function* runsOfPipeline(owner: ApiObject, cluster: Cluster, findings: Finding[]): Generator<TaskRun> {
  const run = owner.kind === 'PipelineRun' ? at(owner.node, 'spec') : undefined;
  const named = owner.kind === 'PipelineRun' ? referenced(PIPELINE, at(run, 'pipelineRef'), owner, cluster) : owner;
  const pipeline = at(named?.node, 'spec') ?? at(run, 'pipelineSpec') ?? at(owner.node, 'status', 'pipelineSpec');
  if (!pipeline && run) findings.push(notProvided('Pipeline', at(run, 'pipelineRef'), owner));
  const shared = contextOf(owner, undefined);
  const outer = overDefaults(pipeline, passedBy(run, lookupIn(new Map(), shared)), !run);
  const template = at(run, 'taskRunTemplate') ?? run;
  const overrides = new Map(itemsAt(run, 'taskRunSpecs').map((each) => [textAt(each, 'pipelineTaskName'), each]));
  for (const step of [...itemsAt(pipeline, 'tasks'), ...itemsAt(pipeline, 'finally')]) {
    const found = referenced(TASK, at(step, 'taskRef'), owner, cluster);
    const task = at(found?.node, 'spec') ?? at(step, 'taskSpec');
    if (!task) {
      const nested = at(step, 'pipelineRef') ?? at(step, 'pipelineSpec');
      const summary = `${titleOf(owner)} runs a pipeline as one of its tasks. That is not followed, so its containers are left out.`;
      findings.push(nested ? leftOut(nested, summary) : notProvided('Task', at(step, 'taskRef') ?? step, owner));
      continue;
    }
    // A task that is written into the pipeline sees the pipeline's parameters too.
    const passed = new Map([...(found ? [] : outer), ...passedBy(step, lookupIn(outer, shared)), ...matrixOf(step)]);
    const own = overrides.get(nameOf(step));
    yield {
      owner,
      variant: nameOf(step),
      task,
      parameters: overDefaults(task, passed, false),
      context: contextOf(owner, found),
      podTemplates: [at(own, 'podTemplate') ?? at(own, 'taskPodTemplate'), at(template, 'podTemplate')],
      serviceAccount: at(own, 'serviceAccountName') ?? at(template, 'serviceAccountName'),
    };
  }
}
