import { at, booleanAt, type MapNode, type Node, type Scalar } from '../../../model/node.ts';
import { keepsText } from '../core/dialect.ts';
import { mapChildren, withChild } from '../core/edit.ts';
import { editFields, type FieldEdit, type FieldSpec, fieldSpec, specsFor } from '../core/field-specs.ts';
import type { Level } from '../core/level.ts';
import { kustomizeReleases, mergedSources } from '../core/releases.ts';
import { NO_NAMESPACE, originalId, type Resource, rawAt } from '../core/resources.ts';
import { fail } from '../core/run.ts';
import { renamed, withStringMetadata } from '../core/scalars.ts';
import { chartsKeepNamespace, noteMissedNamespace } from '../generate/helm-charts.ts';

const keepsNamespaces = kustomizeReleases.change('3.8.2', 'A prefix or suffix no longer renames a Namespace object.');

const quietHistory = kustomizeReleases.change('4.5.6', 'A rename leaves an object’s annotations as they are.');

const ONCE_CLUSTER_WIDE = /^(APIService|ClusterRole(Binding)?|CustomResourceDefinition|Namespace|PersistentVolume)$/;
const OWN_NAMESPACE = fieldSpec({ group: '', version: '', kind: '' }, 'metadata/namespace', true);

/** Adds an object's id to its earlier ones, which kustomize keeps among the annotations. */
export function rememberId({ run, gathered }: Level, resource: Resource): void {
  resource.earlier.push(resource.id);
  if (quietHistory.in(run.settings) || !keepsText.in(run.settings)) return;
  gathered.resources.update(resource, withStringMetadata(run, resource.node, 'annotations'));
}

/** `namespace`. `options` is the configuration of a NamespaceTransformer. */
export function setNamespace(level: Level, namespace: Scalar, specs: readonly FieldSpec[], options?: Node): void {
  const { run, gathered } = level;
  const step = run.quietStep(namespace);
  const set: FieldEdit = (field) => {
    if (field && field.type !== 'scalar') fail(field, 'A namespace cannot be written over a map or a list.');
    return booleanAt(options, 'unsetOnly') && rawAt(field) ? field : renamed(run, field, namespace.text, namespace);
  };
  const mode = rawAt(options, 'setRoleBindingSubjects');
  const isOwnAccount = (subject: Node): boolean =>
    !mergedSources.in(run.settings) &&
    gathered.resources.find(rawAt(subject, 'name'), ({ id }) => id.kind === 'ServiceAccount').length > 0;
  const setSubject = (subject: Node): Node => {
    const isMeant =
      mode === 'allServiceAccounts'
        ? rawAt(subject, 'kind') === 'ServiceAccount'
        : mode !== 'none' && (rawAt(subject, 'name') === 'default' || isOwnAccount(subject));
    return isMeant && subject.type === 'map'
      ? withChild(step, subject, 'namespace', set(at(subject, 'namespace')) as Node)
      : subject;
  };
  for (const resource of gathered.resources.all) {
    const { id } = resource;
    if (resource.isFromChart && chartsKeepNamespace.in(run.settings)) {
      noteMissedNamespace(level, resource);
      continue;
    }
    rememberId(level, resource);
    resource.home = namespace.text;
    const isClusterWide = mergedSources.in(run.settings)
      ? id.namespace === NO_NAMESPACE
      : ONCE_CLUSTER_WIDE.test(id.kind);
    let node: MapNode = isClusterWide ? resource.node : editFields(step, resource.node, OWN_NAMESPACE, set, true);
    const subjects = /^(Cluster)?RoleBinding$/.test(id.kind) ? at(node, 'subjects') : undefined;
    if (subjects) node = withChild(step, node, 'subjects', mapChildren(subjects, setSubject));
    for (const spec of specsFor(specs, id)) {
      const isDone = spec.path === OWN_NAMESPACE.path || (subjects && spec.path === 'subjects/namespace');
      if (!isDone) node = editFields(step, node, spec, set, true);
    }
    gathered.resources.update(resource, node);
    gathered.resources.checkUnique(resource, namespace);
  }
}

/** `namePrefix` or `nameSuffix`. */
export function addAffix(
  level: Level,
  side: 'prefixes' | 'suffixes',
  affix: Scalar,
  specs: readonly FieldSpec[],
): void {
  const { run, gathered } = level;
  const step = run.quietStep(affix);
  const wrap: FieldEdit = (field) => {
    const parts = [affix.text, rawAt(field)];
    run.spend(rawAt(field).length >> 6);
    return renamed(run, field, (side === 'prefixes' ? parts : parts.reverse()).join(''), affix);
  };
  for (const resource of gathered.resources.all) {
    const id = originalId(resource);
    const isApi = id.kind === 'APIService' && id.group === 'apiregistration.k8s.io' && mergedSources.in(run.settings);
    if (
      isApi ||
      id.kind === 'CustomResourceDefinition' ||
      (id.kind === 'Namespace' && keepsNamespaces.in(run.settings))
    )
      continue;
    for (const spec of specsFor(specs, id)) {
      if (spec.path === 'metadata/name') {
        resource[side].push(affix.text);
        rememberId(level, resource);
      }
      gathered.resources.update(resource, editFields(step, resource.node, spec, wrap, true));
    }
  }
}
