import { defineRule, type Finding } from '../../../model/finding.ts';
import { linkPrefix } from '../../../model/link-prefix.ts';
import { itemsAt } from '../../../model/node.ts';
import { headOriginOf, originOf, placeOf, placeText } from '../../../model/origin.ts';
import { valueText } from '../../../model/value.ts';
import type { Candidate, Container, Word } from '../../../report.ts';
import { type Resource, rawAt } from '../core/resources.ts';
import type { Outcome } from './outcome.ts';
import { isCovered, namedKind, type Occurrence, specPathOf, variableAt } from './survey.ts';

const staleReference = defineRule(
  'reference-not-renamed',
  'warning',
  'The build gives a ConfigMap or Secret a hash or a prefix, and leaves a reference to it as it was.',
  'Put both objects into one namespace and build, or add a `nameReference` configuration for the field.',
);
const renamedService = defineRule(
  'service-renamed',
  'warning',
  'The build renames a Service, and a value still uses the old name.',
  'Copy the Service’s name in with a replacement, in the kustomization that renames it last.',
);

const HOST = /(^|\/\/|[@=,\s])([a-z][-a-z\d]{0,62})(?:\.([-a-z\d]+)(?:\.svc[-.\w]*)?)?(?::(\d+))?(?![-.\w:@=])/g;

/** The objects of a build under the names that they no longer have. */
export class Renames {
  readonly #build: Outcome;
  /** By `kind/name/namespace`, and by `kind/name/` for any namespace. */
  readonly #former = new Map<string, Resource>();
  readonly #present = new Set<string>();
  /** By `namespace/PREFIX`, the former name of a Service whose links began so. */
  readonly #linkPrefixes = new Map<string, string>();

  constructor(build: Outcome) {
    this.#build = build;
    for (const object of build.objects) {
      const { kind, name } = object.id;
      const namespace = this.#namespaceOf(object);
      this.#present.add(`${kind}/${name}/${namespace}`);
      for (const earlier of object.earlier.filter((id) => id.name !== name)) {
        this.#former.set(`${kind}/${earlier.name}/${namespace}`, object).set(`${kind}/${earlier.name}/`, object);
        if (kind === 'Service') this.#linkPrefixes.set(`${namespace}/${linkPrefix(earlier.name)}`, earlier.name);
      }
    }
  }

  #namespaceOf({ node }: Resource): string {
    return rawAt(node, 'metadata', 'namespace') || this.#build.settings.namespace;
  }

  #find(kind: string, name: string, namespace: string, orElsewhere = false): Resource | undefined {
    const key = `${kind}/${name}/`;
    if (this.#present.has(key + namespace)) return undefined;
    return this.#former.get(key + namespace) ?? (orElsewhere ? this.#former.get(key) : undefined);
  }

  referenceFindings(occurrence: Occurrence): Finding[] {
    const { node, trail, object, container } = occurrence;
    const kind = namedKind(trail);
    const target = kind && this.#find(kind, rawAt(node), this.#namespaceOf(object), true);
    if (!target) return [];
    const { id } = object;
    const [why, remedy] = !isCovered(this.#build.gathered?.fields.nameReference ?? [], occurrence)
      ? [
          `kustomize does not know this field of a ${id.kind}`,
          `Name a file under configurations that holds nameReference: [{kind: ${kind}, fieldSpecs: [{kind: ${id.kind}, path: ${specPathOf(trail)}}]}].`,
        ]
      : target.id.namespace === id.namespace
        ? ['no object of that name has the prefixes and suffixes of this one', 'Give the objects different names.']
        : [
            `that one is in namespace ${target.id.namespace}, and this ${id.kind} in ${id.namespace}`,
            'Give both the same namespace.',
          ];
    const summary = `The build renames ${kind} ${rawAt(node)} to ${target.id.name}, but not this reference: ${why}.`;
    return [
      staleReference({
        at: originOf(node),
        summary,
        remedy,
        variable: variableAt(occurrence),
        containers: container && [container.id],
      }),
    ];
  }

  /** The former name of a Service that a value uses: as a host, or through one of its link variables. */
  #serviceIn(
    { value, steps = [] }: Candidate | Word,
    namespace: string,
    isHostName: boolean,
  ): [string, Resource] | undefined {
    for (const { name = '', outcome } of steps) {
      const prefix = outcome === 'expanded' ? undefined : /^(\w+?)_(SERVICE_HOST|SERVICE_PORT|PORT)/.exec(name)?.[1];
      const old = this.#linkPrefixes.get(`${namespace}/${prefix}`);
      const service = old && this.#find('Service', old, namespace);
      if (service) return [old, service];
    }
    const text = valueText(value).slice(0, 4096);
    for (const [whole, lead, name = '', domain = namespace, port] of text.matchAll(HOST)) {
      const service = this.#find('Service', name, domain === 'svc' ? namespace : domain);
      const hasPort = itemsAt(service?.node, 'spec', 'ports').some((each) => rawAt(each, 'port') === port);
      const isHost =
        lead === '//' || lead === '@' || hasPort || whole.includes('.svc') || (isHostName && whole === text);
      if (service && isHost) return [name, service];
    }
    return undefined;
  }

  serviceFindings({ id, namespace, ownEnv, words }: Container): Finding[] {
    if (this.#linkPrefixes.size === 0) return [];
    const texts = [
      ...ownEnv.filter(({ link }) => !link).map(({ name, winner }) => ({ variable: name, text: winner })),
      ...words.map((text) => ({ variable: undefined, text })),
    ];
    return texts.flatMap(({ variable, text }) => {
      const [old, service] =
        this.#serviceIn(text, namespace, /HOST|ADDR|SERVER|ENDPOINT|UR[LI]/i.test(variable ?? '')) ?? [];
      if (!service) return [];
      const { name } = service.id;
      return renamedService({
        at: placeOf(text),
        summary: `${variable ?? 'This argument'} uses the name of Service ${old}, which ${placeText(headOriginOf(service.renamedAt))} renames to ${name}. Its link variables become ${linkPrefix(name)}_…, and kustomize rewrites no value.`,
        remedy: 'Copy the Service’s name in with a replacement, in the kustomization that renames it last.',
        variable,
        containers: [id],
      });
    });
  }
}
