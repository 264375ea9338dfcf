import { defineRule } from '../../../model/finding.ts';
import { at, booleanAt, type Node, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { type ClusterData, clusterData } from '../cluster-data.ts';
import type { Step } from '../step.ts';

export const optionalSkipped = defineRule(
  'flux-optional-skipped',
  'warning',
  'An optional `valuesFrom` or `substituteFrom` entry finds nothing, though the files hold something close.',
  'Correct the entry’s name, or put the object into the namespace of the one that reads it.',
);
const notProvided = defineRule(
  'flux-source-not-provided',
  'warning',
  'A ConfigMap or Secret that supplies variables or values is not among the files.',
  'Correct the name, or add the object to the files, outside any kustomization. Until then its values are unknown.',
);
const ownOutput = defineRule(
  'flux-reads-own-output',
  'warning',
  'A Kustomization needs a ConfigMap or Secret that only it would create.',
  'Create the ConfigMap or Secret in another Kustomization, and name that one in `dependsOn`.',
);

/** What an entry of `substituteFrom` or `valuesFrom` finds. */
export interface Referenced {
  /** `Secret vars`. */
  readonly source: string;
  readonly isOptional: boolean;
  readonly data?: ClusterData;
  /** True where the cluster may hold keys that `data` lacks. */
  readonly isOpen: boolean;
}

/** Looks in the deployer's namespace, and says what follows where the object is not there. */
export function followReference(step: Step, entry: Node, realError: string): Referenced {
  const [kind = '', name = ''] = [textAt(entry, 'kind'), textAt(entry, 'name')];
  const place = at(entry, 'name') ?? entry;
  if (!/^(?:ConfigMap|Secret)$/.test(kind) || !name)
    step.fail(entry, 'This entry needs a name, and ConfigMap or Secret as its kind.');
  const { id, namespace, unsent } = step.subject;
  const { complete } = step.context.settings;
  const [source, isOptional] = [`${kind} ${name}`, booleanAt(entry, 'optional') === true];
  const data = clusterData(step, kind, name);
  const isOwn = data?.from.by === id && !data.from.earlier;
  const own = `Only ${step.who} creates ${source}, and it reads that before it applies anything.`;
  const elsewhere = `Let another Kustomization create ${source}.`;
  if (data && (!data.from.manifest.unsent || unsent || !complete)) {
    const summary = `${own} On a new cluster it fails.`;
    if (isOwn && !isOptional) step.say(ownOutput({ at: headOriginOf(place), summary, remedy: elsewhere }));
    return { source, isOptional, data, isOpen: data.isOpen };
  }
  const renamed = step.renamed(kind, name);
  const cause = renamed
    ? `kustomize has renamed ${source} to ${renamed}, and does not follow that name here.`
    : isOwn
      ? own
      : `${source} ${data ? 'is never applied' : `does not exist in namespace ${namespace}`}.`;
  const remedy = renamed
    ? 'Set disableNameSuffixHash: true on the generator, or add a nameReference configuration for this field.'
    : isOwn
      ? elsewhere
      : `Create it in ${namespace}, the namespace of the ${step.subject.kind}, or mark the entry optional.`;
  if (!complete && !renamed) {
    const summary = `${source} in namespace ${namespace} is not among the objects of this build, so what it gives ${step.who} is unknown.`;
    const severity = isOptional ? 'info' : undefined;
    step.say(
      notProvided({
        at: headOriginOf(place),
        severity,
        summary,
        remedy: 'Add it to the files, outside any kustomization.',
      }),
    );
    return { source, isOptional, isOpen: true };
  }
  if (!isOptional) step.stop(step.failure(place, cause, { remedy, realError }));
  else if (renamed)
    step.say(
      optionalSkipped({ at: headOriginOf(place), summary: `This optional entry does nothing. ${cause}`, remedy }),
    );
  return { source, isOptional, data: isOptional ? undefined : data, isOpen: !isOptional && !data };
}
