import { isDumped } from '../model/manifest.ts';
import { at, booleanAt, entriesAt, itemsAt, type MapNode, type Node, numberAt, textAt, toJson } from '../model/node.ts';
import { dnsLabel, type NameCheck } from './names.ts';
import { validatePodSpec } from './validate-pod.ts';
import type { Validator } from './validator.ts';

/** The path from each kind of workload to its pod template. A Pod is its own. */
export const TEMPLATE_PATHS: ReadonlyMap<string, readonly string[]> = new Map([
  ['Pod', []],
  ['ReplicationController', ['spec', 'template']],
  ['Deployment.apps', ['spec', 'template']],
  ['ReplicaSet.apps', ['spec', 'template']],
  ['StatefulSet.apps', ['spec', 'template']],
  ['DaemonSet.apps', ['spec', 'template']],
  ['Job.batch', ['spec', 'template']],
  ['CronJob.batch', ['spec', 'jobTemplate', 'spec', 'template']],
]);

function meets(expression: Node, labels: Node | undefined): boolean {
  const key = textAt(expression, 'key') ?? '';
  const isPresent = entriesAt(labels).has(key);
  const isListed = isPresent && itemsAt(expression, 'values').some((value) => textAt(value) === textAt(labels, key));
  const operator = textAt(expression, 'operator');
  if (operator === 'In' || operator === 'NotIn') return isListed === (operator === 'In');
  return isPresent === (operator === 'Exists');
}

function validateSelector(check: Validator, object: MapNode, kind: string): void {
  const selector = at(object, 'spec', 'selector');
  const labels = at(object, 'spec', 'template', 'metadata', 'labels');
  const isPlain = kind === 'ReplicationController';
  const wanted = entriesAt(isPlain ? (selector ?? labels) : at(selector, 'matchLabels'));
  const expressions = isPlain ? [] : itemsAt(selector, 'matchExpressions');
  if (wanted.size + expressions.length === 0) {
    // The beta versions of the apps group took the selector from the template.
    if (!/v1beta1$/.test(textAt(object, 'apiVersion') ?? '')) check.required(at(object, 'spec'), 'spec.selector');
    return;
  }
  const hasLabel = ([key, value]: [string, Node]): boolean =>
    entriesAt(labels).has(key) && (textAt(labels, key) ?? '') === (textAt(value) ?? '');
  if ([...wanted].every(hasLabel) && expressions.every((expression) => meets(expression, labels))) return;
  const complaint = `Invalid value: ${JSON.stringify(labels ? toJson(labels) : null)}: \`selector\` does not match template \`labels\``;
  const summary = 'The selector does not match the labels of the pod template.';
  check.fail(selector, 'spec.template.metadata.labels', complaint, { summary, remedy: 'Make the two agree.' });
}

const cronSchedule: NameCheck = (text) => {
  const count = text.trim().split(/\s+/).length;
  return count === 5 || /^\s*(?:@|(?:CRON_)?TZ=)/.test(text)
    ? undefined
    : `expected exactly 5 fields, found ${count}: [${text}]`;
};

function validateJob(check: Validator, job: Node | undefined, path: string): void {
  const spec = at(job, 'template', 'spec');
  if (!['OnFailure', 'Never'].includes(textAt(spec, 'restartPolicy') ?? '')) {
    const advice = {
      summary: 'A Job’s pod cannot restart always.',
      remedy: 'Set restartPolicy to Never or OnFailure.',
    };
    const complaint = 'Required value: valid values: "OnFailure", "Never"';
    check.fail(at(spec, 'restartPolicy') ?? spec, `${path}.template.spec.restartPolicy`, complaint, advice);
  }
  check.oneOf(job, path, 'completionMode', ['NonIndexed', 'Indexed']);
  // A Job with neither count gets one completion by default; a CronJob's template gets no such default.
  const lacksCompletions = numberAt(job, 'completions') === undefined && (path !== 'spec' || at(job, 'parallelism'));
  if (textAt(job, 'completionMode') === 'Indexed' && lacksCompletions) check.required(job, `${path}.completions`);
}

/**
 * Each name goes into a label of 63 characters. A CronJob's gets a time after it, and a StatefulSet's a hash of about
 * ten characters, so from 53 to 55 that one may or may not fit.
 */
const LONGEST_NAMES = new Map([
  ['Job', 63],
  ['CronJob', 52],
  ['StatefulSet', 55],
]);

function validateNameInLabels(check: Validator, object: MapNode, kind: string): void {
  const name = textAt(object, 'metadata', 'name');
  if (!name || booleanAt(object, 'spec', 'manualSelector')) return;
  if (name.length > (LONGEST_NAMES.get(kind) ?? name.length)) {
    const summary = `This name is too long for the labels that a ${kind} puts on its pods, so none is made.`;
    const [path, most] = kind === 'CronJob' ? ['metadata.name', 52] : ['metadata.labels', 63];
    check.fail(at(object, 'metadata', 'name'), path, `must be no more than ${most} characters`, {
      summary,
      remedy: 'Use at most 52 characters.',
    });
  }
  for (const key of kind === 'Job' ? ['job-name', 'batch.kubernetes.io/job-name'] : []) {
    const label = at(object, 'spec', 'template', 'metadata', 'labels', key);
    if (label && textAt(label) !== name)
      check.fail(label, `spec.template.metadata.labels[${key}]`, `must be '${name}'`);
  }
}

/** A Pod that has some was most likely read from a cluster, whatever was cut out of it since. */
function validateEphemeral(check: Validator, object: MapNode, spec: Node, path: string): void {
  const isPod = path === 'spec';
  if (itemsAt(spec, 'ephemeralContainers').length === 0 || (isPod && isDumped(object))) return;
  const complaint = isPod ? 'cannot be set on create' : 'ephemeral containers not allowed in pod template';
  check.fail(at(spec, 'ephemeralContainers'), `${path}.ephemeralContainers`, `Forbidden: ${complaint}`, {
    severity: isPod && !check.settings.complete ? 'warning' : undefined,
    summary: 'An ephemeral container can only be added to a pod that exists; no pod is created with one.',
    remedy: 'Take it out, and add it with kubectl debug.',
  });
}

export function validateWorkload(
  check: Validator,
  object: MapNode,
  kind: string,
  templatePath: readonly string[],
): void {
  const template = at(object, ...templatePath);
  const spec = at(template, 'spec');
  const path = [...templatePath, 'spec'].join('.');
  if (!spec) {
    check.required(template ?? object, `${path}.containers`);
    return;
  }
  const claims = itemsAt(object, 'spec', 'volumeClaimTemplates').flatMap((claim) => at(claim, 'metadata') ?? []);
  validatePodSpec(check, spec, path, claims);
  validateEphemeral(check, object, spec, path);
  if (kind === 'Pod') return;
  check.metadata(at(template, 'metadata'), templatePath.join('.'));
  validateNameInLabels(check, object, kind);
  const replicas = numberAt(object, 'spec', 'replicas') ?? 0;
  if (replicas < 0)
    check.fail(
      at(object, 'spec', 'replicas'),
      'spec.replicas',
      `Invalid value: ${replicas}: must be greater than or equal to 0`,
    );
  if (kind === 'Job') validateJob(check, at(object, 'spec'), 'spec');
  else if (kind === 'CronJob') {
    check.name(at(object, 'spec'), 'spec', 'schedule', cronSchedule);
    validateJob(check, at(object, 'spec', 'jobTemplate', 'spec'), 'spec.jobTemplate.spec');
  } else {
    validateSelector(check, object, kind);
    if (kind === 'StatefulSet') {
      // They become the hostname and the subdomain of its pods.
      const [metadata, own] = [at(object, 'metadata'), at(object, 'spec')];
      if (textAt(metadata, 'name')?.includes('.')) check.name(metadata, 'metadata', 'name', dnsLabel);
      if (textAt(own, 'serviceName')) check.name(own, 'spec', 'serviceName', dnsLabel);
    }
    check.oneOf(spec, path, 'restartPolicy', ['Always']);
  }
}
