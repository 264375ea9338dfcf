import type { Caches } from '../model/caches.ts';
import { type ApiObject, type Cluster, typeOf } from '../model/cluster.ts';
import type { CheckedSettings } from '../scenario.ts';

const NONE: readonly ApiObject[] = [];
/** One object heads the list of its namespace and that of the cluster, before and after controllers add to them, in two revisions. */
const MOST_LISTS_PER_HEAD = 12;

/** The array of an earlier resolve if it has the same items, so that callers can tell by identity that nothing changed. */
function interned(list: readonly ApiObject[], caches: Caches): readonly ApiObject[] {
  const [head] = list;
  if (!head) return NONE;
  return caches.recent<readonly ApiObject[]>(interned, head, MOST_LISTS_PER_HEAD).get(
    (each) => each.length === list.length && each.every((item, index) => item === list[index]),
    () => list,
  );
}

/** Objects by type, namespace and name. Each edit asks for thousands, so no key is built from the three. */
class Index {
  readonly #byType = new Map<string, Map<string, Map<string, ApiObject>>>();

  get(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#byType.get(type)?.get(namespace)?.get(name);
  }

  set(type: string, name: string, object: ApiObject): void {
    let byNamespace = this.#byType.get(type);
    if (!byNamespace) {
      byNamespace = new Map();
      this.#byType.set(type, byNamespace);
    }
    const byName = byNamespace.get(object.namespace);
    if (byName) byName.set(name, object);
    else byNamespace.set(object.namespace, new Map([[name, object]]));
  }
}

function append<Key>(lists: Map<Key, ApiObject[]>, key: Key, object: ApiObject): void {
  if (!lists.get(key)?.push(object)) lists.set(key, [object]);
}

/** A set of objects, laid over those of a parent. */
export class Store implements Cluster {
  readonly settings: CheckedSettings;
  readonly caches: Caches;
  readonly #parent: Cluster | undefined;
  readonly #stored = new Index();
  readonly #refused = new Index();
  readonly #renamed = new Index();
  readonly #byType = new Map<string, ApiObject[]>();
  /** Filled for a type when it is first listed by namespace. */
  readonly #byNamespace = new Map<string, Map<string, ApiObject[]>>();
  readonly #lists = new Map<string, readonly ApiObject[]>();

  /** With `mended`, refused objects count as stored: the cluster as it would be once their faults are gone. */
  constructor(
    objects: Iterable<ApiObject>,
    { settings, caches }: Pick<Cluster, 'settings' | 'caches'>,
    parent?: Cluster,
    mended = false,
  ) {
    this.settings = settings;
    this.caches = caches;
    this.#parent = parent;
    for (const object of objects) {
      const type = typeOf(object);
      if (object.refusal && !mended) {
        this.#refused.set(type, object.name, object);
        continue;
      }
      this.#stored.set(type, object.name, object);
      for (const former of object.formerNames ?? [])
        if (former !== object.name) this.#renamed.set(type, former, object);
      append(this.#byType, type, object);
    }
  }

  #own(type: string, namespace: string | undefined): readonly ApiObject[] | undefined {
    if (namespace === undefined) return this.#byType.get(type);
    let lists = this.#byNamespace.get(type);
    if (!lists) {
      lists = new Map();
      for (const object of this.#byType.get(type) ?? []) append(lists, object.namespace, object);
      this.#byNamespace.set(type, lists);
    }
    return lists.get(namespace);
  }

  get(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#stored.get(type, namespace, name) ?? this.#parent?.get(type, namespace, name);
  }

  list(type: string, namespace?: string): readonly ApiObject[] {
    const scope = namespace === undefined ? type : `${type}/${namespace}`;
    let list = this.#lists.get(scope);
    if (!list) {
      const inherited = this.#parent?.list(type, namespace) ?? NONE;
      const own = this.#own(type, namespace);
      const isCovered = (object: ApiObject): boolean =>
        this.#stored.get(type, object.namespace, object.name) !== undefined;
      list = own ? interned([...inherited.filter((object) => !isCovered(object)), ...own], this.caches) : inherited;
      this.#lists.set(scope, list);
    }
    return list;
  }

  refused(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#refused.get(type, namespace, name) ?? this.#parent?.refused(type, namespace, name);
  }

  formerlyNamed(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#renamed.get(type, namespace, name) ?? this.#parent?.formerlyNamed(type, namespace, name);
  }
}
