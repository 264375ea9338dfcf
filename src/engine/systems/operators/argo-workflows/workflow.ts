import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import { at, booleanAt, entriesAt, itemsAt, type Node, textAt } from '../../../model/node.ts';
import { nameOf } from '../../entries.ts';
import { CLUSTER_TEMPLATE, TEMPLATE } from './names.ts';

/** The template that a `workflowTemplateRef` or a step's `templateRef` names. */
export function referenced(
  reference: Node | undefined,
  { namespace }: ApiObject,
  cluster: Cluster,
): ApiObject | undefined {
  const name = textAt(reference, 'name') ?? '';
  return booleanAt(reference, 'clusterScope')
    ? cluster.get(CLUSTER_TEMPLATE, '', name)
    : cluster.get(TEMPLATE, namespace || cluster.settings.namespace, name);
}

const hooksOf = (node: Node | undefined): Node[] => [...entriesAt(node, 'hooks').values()];

/** The steps or tasks of a template, and their hooks. */
function callsIn(template: Node): Node[] {
  const calls = [
    ...itemsAt(template, 'steps').flatMap((group) => itemsAt(group)),
    ...itemsAt(template, 'dag', 'tasks'),
  ];
  return [...calls, ...calls.flatMap(hooksOf)];
}

/** A step, a task or a hook. `within` is the template that has it. */
export interface Call {
  readonly node: Node;
  readonly within?: Node;
}

/** The spec of a Workflow, a CronWorkflow or a template, over that of its `workflowTemplateRef`. */
export class Workflow {
  readonly owner: ApiObject;
  /** Strongest first. */
  readonly specs: readonly (Node | undefined)[];
  /** With their names. One that is written `inline` has its step's. */
  readonly templates = new Map<Node, string>();
  /** A `workflowTemplateRef` and the `templateRef`s that lead out of the files. */
  readonly dangling: readonly Node[];
  readonly #callsByName = new Map<string | Node, Call[]>();

  constructor(owner: ApiObject, cluster: Cluster) {
    const spec = owner.kind === 'CronWorkflow' ? at(owner.node, 'spec', 'workflowSpec') : at(owner.node, 'spec');
    const reference = at(spec, 'workflowTemplateRef');
    this.owner = owner;
    this.specs = [spec, at(reference && referenced(reference, owner, cluster)?.node, 'spec')];
    for (const template of itemsAt(this.field('templates'))) this.templates.set(template, nameOf(template));
    const calls: Call[] = hooksOf(spec).map((node) => ({ node }));
    // The loop reaches the inline templates that it adds.
    for (const [within, name] of this.templates) {
      for (const node of callsIn(within)) {
        const inline = at(node, 'inline');
        if (inline) this.templates.set(inline, `${name}.${nameOf(node)}`);
        calls.push({ node, within });
      }
    }
    for (const call of calls) {
      const target = at(call.node, 'inline') ?? textAt(call.node, 'template') ?? '';
      if (!this.#callsByName.get(target)?.push(call)) this.#callsByName.set(target, [call]);
    }
    const references = [reference, ...calls.map(({ node }) => at(node, 'templateRef'))];
    this.dangling = references.flatMap((each) => (each && !referenced(each, owner, cluster) ? each : []));
  }

  /** True for one that runs only when something else submits it, perhaps with other arguments. */
  get isTemplate(): boolean {
    return this.owner.kind.endsWith('Template');
  }

  field(key: string): Node | undefined {
    return this.specs.map((spec) => at(spec, key)).find(Boolean);
  }

  callsOf(template: Node): readonly Call[] {
    return this.#callsByName.get(template) ?? this.#callsByName.get(this.templates.get(template) ?? '') ?? [];
  }
}
