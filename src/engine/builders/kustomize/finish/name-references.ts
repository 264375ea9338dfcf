import { at, isNull, type MapNode, mapsAt, type Node } from '../../../model/node.ts';
import { mapChildren, withChild } from '../core/edit.ts';
import { editFields, type FieldSpec, specsFor } from '../core/field-specs.ts';
import type { Level } from '../core/level.ts';
import { kustomizeReleases, mergedSources } from '../core/releases.ts';
import { addTo, hasGvk, NO_NAMESPACE, originalId, type Resource, rawAt, titleOf } from '../core/resources.ts';
import { fail, type Run } from '../core/run.ts';
import { renamed } from '../core/scalars.ts';

const emptyAffixAgrees = kustomizeReleases.change(
  '5.4.0',
  'Among several objects that a name may refer to, one without a prefix or suffix agrees with any referrer.',
);

const namespacesRival = kustomizeReleases.change(
  '4.5.6',
  'A subject that fits namesakes in two namespaces fails. Before, the first was taken.',
);

/** True where one list of prefixes or suffixes ends with the other. */
function agree(a: readonly string[], b: readonly string[], mayBeEmpty: boolean): boolean {
  const length = Math.min(a.length, b.length);
  if (length === 0) return mayBeEmpty || a.length === b.length;
  return a.slice(-length).join() === b.slice(-length).join();
}

const haveSameAffixes = (a: Resource, b: Resource, mayBeEmpty: boolean): boolean =>
  agree(a.prefixes, b.prefixes, mayBeEmpty) && agree(a.suffixes, b.suffixes, mayBeEmpty);

const outermost = ({ prefixes, suffixes }: Resource): string => `${prefixes.at(-1) ?? ''}|${suffixes.at(-1) ?? ''}`;

/** Finds objects by their earlier names. The index keeps this linear where one base is included many times. */
class Referrals {
  readonly #run: Run;
  readonly #index = new Map<string, Set<Resource>>();
  /** The namespaces that objects began in, each with the namespaces that those are in now. */
  readonly #moves = new Map<string, Set<string>>();

  constructor(run: Run, resources: Iterable<Resource>) {
    this.#run = run;
    for (const resource of resources) {
      const { id, earlier } = resource;
      addTo(this.#moves, originalId(resource).namespace, id.namespace);
      for (const name of new Set(
        earlier.slice(0, mergedSources.in(run.settings) ? undefined : 1).map((each) => each.name),
      )) {
        for (const namespace of ['', id.namespace]) {
          for (const affixes of ['', outermost(resource)])
            addTo(this.#index, `${name}/${namespace}/${affixes}`, resource);
        }
      }
    }
  }

  /** The object that `field` names. It is the name itself, or a map with a name and perhaps a namespace. */
  find(referrer: Resource, spec: FieldSpec, field: Node): Resource | undefined {
    const name = field.type === 'map' ? rawAt(field, 'name') : rawAt(field);
    if (!this.#index.has(`${name}//`)) return undefined;
    const isOld = !mergedSources.in(this.#run.settings);
    const reach = isOld ? [''] : reachOf(referrer, spec);
    const namespace = isOld ? undefined : at(field, 'namespace') && rawAt(field, 'namespace');
    const began = [...(this.#moves.get(namespace ?? '') ?? [])].some(
      (now) => reach.includes('') || reach.includes(now),
    );
    const roleRef = spec.path.endsWith('roleRef/name') ? at(referrer.node, 'roleRef') : undefined;
    const types = [
      spec.refersTo,
      roleRef && { group: rawAt(roleRef, 'apiGroup'), version: '', kind: rawAt(roleRef, 'kind') },
    ];
    const candidates = (affixes: string): Resource[] => {
      const named = reach.flatMap((each) => [...(this.#index.get(`${name}/${each}/${affixes}`) ?? [])]);
      this.#run.spend(named.length);
      return named.filter(
        (each) =>
          types.every((type) => !type || each.earlier.some((id) => hasGvk(id, type))) &&
          (namespace === undefined || (began ? originalId(each) : each.id).namespace === namespace),
      );
    };
    if (isOld) {
      const isNear = (each: Resource): boolean =>
        [each, referrer].some(({ id }) => id.namespace === NO_NAMESPACE) ||
        (each.home === referrer.home && outermost(each) === outermost(referrer));
      const [near, second] = candidates('').filter(isNear);
      return second ? fail(field, `More than one object was named ${name}.`) : near;
    }
    const close = candidates(outermost(referrer));
    const [match, ...others] = close.filter((each) => haveSameAffixes(each, referrer, false));
    const rival = others.find(
      ({ id }) =>
        id.name !== match?.id.name ||
        (field.type === 'map' && namespacesRival.in(this.#run.settings) && id.namespace !== match.id.namespace),
    );
    if (rival && match)
      fail(
        field,
        `This name may mean ${[match, rival].map(({ id }) => `${titleOf(id)} in ${id.namespace}`).join(' or ')}.`,
      );
    if (match) return match;
    const all = candidates('');
    const loose =
      all.length > 1
        ? all.filter((each) => emptyAffixAgrees.in(this.#run.settings) && haveSameAffixes(each, referrer, true))
        : all;
    return loose.length === 1 ? loose[0] : undefined;
  }
}

/** The namespaces in which a referrer finds objects. The empty text stands for all. */
function reachOf({ id, node }: Resource, { refersTo }: FieldSpec): string[] {
  if (id.namespace === NO_NAMESPACE) return [''];
  const subjects = id.kind === 'RoleBinding' && refersTo?.kind === 'ServiceAccount' ? mapsAt(node, 'subjects') : [];
  const named = subjects
    .filter((each) => rawAt(each, 'kind') === 'ServiceAccount')
    .map((each) => rawAt(each, 'namespace'));
  return [...new Set([id.namespace, NO_NAMESPACE, ...named.filter(Boolean)])];
}

/** Rewrites each field that names an object by a name that it no longer has. */
export function followRenames({ run, kustomization, gathered }: Level): void {
  const step = run.quietStep(kustomization);
  const referrals = new Referrals(run, gathered.resources.all);
  for (const referrer of gathered.resources.all) {
    const subjects = referrer.id.kind === 'RoleBinding' ? mapsAt(referrer.node, 'subjects') : [];
    const blank = subjects.find(
      (each) => rawAt(each, 'kind') === 'ServiceAccount' && isNull(each.entries.get('namespace')),
    );
    if (blank && mergedSources.in(run.settings)) fail(blank, 'The namespace of this subject is blank.');
    const follow = (spec: FieldSpec, field: Node): Node => {
      if (field.type === 'list') return mapChildren(field, (item) => follow(spec, item));
      if (field.type === 'map' && !field.entries.has('name'))
        fail(field, `kustomize takes ${spec.path} for a reference, and finds no name in it.`);
      const target = referrals.find(referrer, spec, field);
      if (!target) return field;
      if (field.type === 'scalar') return renamed(run, field, target.id.name);
      const set = (map: MapNode, key: string): MapNode => {
        const text = rawAt(target.node, 'metadata', key);
        return text ? withChild(step, map, key, renamed(run, at(map, key), text, field)) : map;
      };
      return mergedSources.in(run.settings) ? ['name', 'namespace'].reduce(set, field) : set(field, 'name');
    };
    const node = specsFor(gathered.fields.nameReference, originalId(referrer)).reduce(
      (object, spec) => editFields(step, object, spec, (field) => field && follow(spec, field)),
      referrer.node,
    );
    gathered.resources.update(referrer, node);
  }
}
