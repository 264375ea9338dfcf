import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { at, mapAt, type Node } from '../../../model/node.ts';
import type { Workload } from '../../../model/pod.ts';
import { nameOf } from '../../entries.ts';
import type { Made } from '../../system.ts';
import { embedded } from '../embedded.ts';
import { caveatAt, leftOut, titleOf, unlessComplete, withinLimit } from '../pods.ts';
import { CLUSTER_TEMPLATE, CRON_WORKFLOW, TEMPLATE, WORKFLOW } from './names.ts';
import { type Configuration, podOf } from './pod.ts';
import { Variables } from './variables.ts';
import { Workflow } from './workflow.ts';

/** The ConfigMap has all settings under `config`, or a key for each. */
function configurationIn({ node }: ApiObject, cluster: Cluster): Configuration {
  const whole = embedded(at(node, 'data', 'config'), cluster);
  const setting = (key: string): Node | undefined => at(whole, key) ?? embedded(at(node, 'data', key), cluster);
  const defaults = at(setting('workflowDefaults'), 'spec');
  const unapplied = ['templateDefaults', 'podSpecPatch', 'arguments'].flatMap((key) => {
    const field = at(defaults, key);
    return field
      ? caveatAt(field, `The ${key} of the controller’s workflowDefaults is not applied here, and may set variables.`)
      : [];
  });
  return { mainContainer: mapAt(setting('mainContainer')), caveats: unapplied };
}

function unconfigured({ node }: ApiObject, cluster: Cluster): Configuration {
  const text =
    'The workflow-controller-configmap of Argo is not provided. Its mainContainer and workflowDefaults may add variables.';
  return { mainContainer: undefined, caveats: unlessComplete(cluster, caveatAt(at(node, 'kind'), text)) };
}

function* podsOf(cluster: Cluster, findings: Finding[]): Generator<Workload> {
  const configMap = cluster.list('ConfigMap').find(({ name }) => name.endsWith('workflow-controller-configmap'));
  const configuration = configMap && configurationIn(configMap, cluster);
  for (const owner of [WORKFLOW, CRON_WORKFLOW, TEMPLATE, CLUSTER_TEMPLATE].flatMap((type) => cluster.list(type))) {
    const workflow = new Workflow(owner, cluster);
    const variables = new Variables(workflow);
    for (const reference of workflow.dangling) {
      const summary = `${titleOf(owner)} uses the workflow template ${nameOf(reference)}, which is not among the files, so its containers are left out.`;
      findings.push(leftOut(reference, summary, 'Add it to the files.'));
    }
    for (const template of workflow.templates.keys()) {
      const pod = podOf(
        workflow,
        template,
        variables.lookupIn(template),
        configuration ?? unconfigured(owner, cluster),
        cluster,
      );
      if (pod) yield pod;
    }
  }
}

export function control(cluster: Cluster): Made {
  const findings: Finding[] = [];
  return { workloads: withinLimit(podsOf(cluster, findings), findings), findings };
}
