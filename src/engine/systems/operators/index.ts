import type { System } from '../system.ts';
import { control as controlArgo } from './argo-workflows/control.ts';
import * as argo from './argo-workflows/names.ts';
import { control as controlCnpg } from './cloudnative-pg/control.ts';
import * as cnpg from './cloudnative-pg/names.ts';
import { control as controlCollector } from './collector/control.ts';
import * as collector from './collector/names.ts';
import { admit as addCollector } from './collector/sidecar.ts';
import { operator } from './operator.ts';
import { control as controlStrimzi } from './strimzi/control.ts';
import * as strimzi from './strimzi/names.ts';
import { control as controlTekton } from './tekton/control.ts';
import * as tekton from './tekton/names.ts';

export const OPERATORS: readonly System[] = [
  operator({
    id: cnpg.ID,
    title: 'CloudNativePG',
    about:
      'Puts its own entries in front of a Cluster’s env, refuses reserved names, and makes the Secrets that apps read.',
    readFrom: 'cloudnative-pg 1.30.0',
    types: [cnpg.CLUSTER, cnpg.POOLER, cnpg.CATALOG],
    clusterWideTypes: [cnpg.CLUSTER_CATALOG],
    control: controlCnpg,
  }),
  operator({
    id: strimzi.ID,
    title: 'Strimzi',
    about: 'Puts its own entries in front of a container template’s env, and ignores yours of the same names.',
    readFrom: 'strimzi-kafka-operator 1.2.0',
    types: [strimzi.KAFKA, strimzi.NODE_POOL, strimzi.CONNECT, strimzi.MIRROR_MAKER, strimzi.BRIDGE],
    control: controlStrimzi,
  }),
  operator({
    id: tekton.ID,
    title: 'Tekton',
    about: 'Fills in parameters, merges each step over the stepTemplate, and adds the env of a run’s podTemplate last.',
    readFrom: 'tektoncd/pipeline 1.15.0',
    types: [tekton.TASK, tekton.TASK_RUN, tekton.PIPELINE, tekton.PIPELINE_RUN, tekton.STEP_ACTION],
    control: controlTekton,
  }),
  operator({
    id: argo.ID,
    title: 'Argo Workflows',
    about:
      'Fills in parameters, merges each template over its defaults, adds ARGO_* entries, and then applies the podSpecPatch.',
    readFrom: 'argo-workflows 4.1.2',
    types: [argo.WORKFLOW, argo.CRON_WORKFLOW, argo.TEMPLATE],
    clusterWideTypes: [argo.CLUSTER_TEMPLATE],
    control: controlArgo,
  }),
  operator({
    id: collector.ID,
    title: 'OpenTelemetry collector',
    about:
      'Adds POD_NAME and Go’s limits after a collector’s env where it lacks them, and puts a sidecar into the pods that ask for it.',
    readFrom: 'opentelemetry-operator 0.158.0',
    types: [collector.COLLECTOR],
    admit: addCollector,
    control: controlCollector,
  }),
];
