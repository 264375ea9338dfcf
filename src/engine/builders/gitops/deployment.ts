import { isDeployerType } from '../../model/deployer-types.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import type { Manifest } from '../../model/manifest.ts';
import { at } from '../../model/node.ts';
import { headOriginOf, placeText } from '../../model/origin.ts';
import { type Chain, jsonOf, type Link, subjectOf } from './chain.ts';
import { isCommonType } from './clusters.ts';
import type { Placed } from './objects.ts';

const deployedTwice = defineRule(
  'gitops-deployed-twice',
  'warning',
  'Two deployers apply different objects of the same name.',
  'Let only one of them deploy the object, or give the two objects different names.',
);

/** The part of a chain that deploys to the clusters which are shown. */
export class Deployment {
  readonly chain: Chain;
  /** Each after its parent. */
  readonly links: readonly Link[];
  readonly objects: readonly Placed[];
  readonly #byId: ReadonlyMap<string, Link>;
  readonly #parents = new Map<string, string>();
  readonly #children = new Map<string, Link[]>();

  /** Without a `cluster`, all of them are shown as one. */
  constructor(chain: Chain, cluster: string | undefined) {
    this.chain = chain;
    this.#byId = new Map(chain.links.map((link) => [link.subject.id, link]));
    for (const [id, object] of chain.definitions)
      this.#parents.set(id, firstCopy(object).by ?? chain.links[0]?.subject.id ?? '');
    // The last copy tells more, as where the bootstrap Kustomization patches its neighbours.
    for (const [id, { by }] of chain.definitions) {
      if (by && !this.chainOf(by).some(({ subject }) => subject.id === id)) this.#parents.set(id, by);
    }
    const isShown = (other: string): boolean => cluster === undefined || other === cluster;
    const shown = new Set(
      chain.links.flatMap((link) => (isShown(link.outcome.cluster) ? this.chainOf(link.subject.id) : [])),
    );
    for (const link of chain.links.filter((each) => shown.has(each))) {
      const parent = this.#parents.get(link.subject.id) ?? '';
      if (!this.#children.get(parent)?.push(link)) this.#children.set(parent, [link]);
    }
    this.links = chain.links.slice(0, 1).flatMap((entry) => this.linksFrom(entry));
    this.objects = chain.objects.all().filter((object) => object.by !== undefined && isShown(object.cluster));
  }

  parentOf(id: string): string | undefined {
    return this.#parents.get(id);
  }

  /** A link and those that lead to it, innermost first. */
  chainOf(id: string | undefined): Link[] {
    const links = new Set<Link>();
    for (
      let link = this.#byId.get(id ?? '');
      link && !links.has(link);
      link = this.#byId.get(this.#parents.get(link.subject.id) ?? '')
    )
      links.add(link);
    return [...links];
  }

  /** A link and all that it leads to. */
  linksFrom(link: Link): Link[] {
    return [link, ...(this.#children.get(link.subject.id) ?? []).flatMap((child) => this.linksFrom(child))];
  }

  /** The Kustomizations without whose apply a deployer would not exist. One that is applied by hand needs none. */
  #neededBy(id: string): string[] {
    const object = this.chain.definitions.get(id);
    const [parent] = this.chainOf(object && firstCopy(object).by);
    if (!parent || parent.subject.id === id) return [];
    return [
      ...(parent.subject.kind === 'Kustomization' ? [batchOf(parent)] : []),
      ...this.#neededBy(parent.subject.id),
    ];
  }

  /** What is lacking that could change all that a deployer makes: its own inputs, its definition, or those of a parent. */
  #lackedBy(id: string | undefined): string[] {
    return this.chainOf(id).flatMap(({ subject, outcome }) => [
      ...outcome.missing,
      ...(this.chain.definitions.get(subject.id)?.manifest.mayBeChangedBy ?? []),
    ]);
  }

  /** Whether an ApplicationSet made it, and it deploys nothing that is at hand. */
  #isIdleApplication(object: Placed): boolean {
    if (this.#byId.get(object.by ?? '')?.subject.kind !== 'ApplicationSet') return false;
    return !this.#byId.get(subjectOf(object).id)?.outcome.manifests.length;
  }

  /** What the API server gets. Two copies from one deployer are both sent, as `kubectl apply` would send them. */
  manifests(): Manifest[] {
    const marks = new Map<string | undefined, Partial<Manifest>>();
    for (const link of this.links.slice(1)) {
      const needs = this.#neededBy(link.subject.id);
      marks.set(link.subject.id, {
        ...(link.subject.kind === 'Kustomization' && { batch: batchOf(link) }),
        ...(needs.length > 0 && { needs }),
      });
    }
    return this.objects.flatMap((object) => {
      const copies = [object];
      for (let { earlier } = object; earlier && earlier.by === object.by; earlier = earlier.earlier)
        copies.unshift(earlier);
      const missing = this.#lackedBy(object.by);
      return copies.map(({ manifest }) => ({
        ...manifest,
        ...marks.get(object.by),
        ...(this.#isIdleApplication(object) && { isByproduct: true }),
        ...(missing.length > 0 && { mayBeChangedBy: [...new Set([...(manifest.mayBeChangedBy ?? []), ...missing])] }),
      }));
    });
  }

  /** The entry folder's own copy of an object is there to be replaced. */
  repeatFindings(): Finding[] {
    return this.objects.flatMap(({ manifest: { node }, type, name, by, earlier }) => {
      const [first, second] = [earlier?.by, by].map((id) => this.#byId.get(id ?? '')?.subject);
      if (!earlier || !first || !second || first === second || first.kind === 'Folder' || isCommonType(type)) return [];
      if (jsonOf(node) === jsonOf(earlier.manifest.node) || (isDeployerType(type) && second.name === name)) return [];
      const other = placeText(headOriginOf(at(earlier.manifest.node, 'metadata', 'name')));
      const summary = `${second.kind} ${second.name} and ${first.kind} ${first.name} (${other}) both deploy ${type.split('.')[0]} ${name}, and overwrite each other in turn. This one is shown.`;
      return deployedTwice({
        at: headOriginOf(at(node, 'metadata', 'name')),
        summary,
        remedy: 'Let only one of them deploy it.',
      });
    });
  }
}

const firstCopy = (object: Placed): Placed => (object.earlier?.by === undefined ? object : firstCopy(object.earlier));

const batchOf = ({ subject }: Link): string => `${subject.namespace}/${subject.name}`;
