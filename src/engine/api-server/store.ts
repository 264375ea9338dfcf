import { type ApiObject, type Cluster, typeOf } from '../model/cluster.ts';
import type { CheckedSettings } from '../scenario.ts';

const NONE: readonly ApiObject[] = [];
/** One object heads the list of its namespace and that of the cluster, before and after controllers add to them. */
const MOST_LISTS_PER_HEAD = 6;

const listsByHead = new WeakMap<ApiObject, (readonly ApiObject[])[]>();

/** The array from an earlier run if it has the same items, so that callers can tell by identity that nothing changed. */
function interned(list: readonly ApiObject[]): readonly ApiObject[] {
  const [head] = list;
  if (!head) return NONE;
  const earlier = listsByHead.get(head) ?? [];
  const same = earlier.find((each) => each.length === list.length && each.every((item, index) => item === list[index]));
  if (!same) listsByHead.set(head, [list, ...earlier].slice(0, MOST_LISTS_PER_HEAD));
  return same ?? list;
}

export const keyOf = (type: string, namespace: string, name: string): string => `${type}/${namespace}/${name}`;

/** A set of objects, laid over those of a parent. */
export class Store implements Cluster {
  readonly settings: CheckedSettings;
  readonly #parent: Cluster | undefined;
  readonly #stored = new Map<string, ApiObject>();
  readonly #refused = new Map<string, ApiObject>();
  readonly #renamed = new Map<string, ApiObject>();
  readonly #own = new Map<string, ApiObject[]>();
  readonly #lists = new Map<string, readonly ApiObject[]>();

  /** With `mended`, refused objects count as stored: the cluster as it would be once their faults are gone. */
  constructor(objects: Iterable<ApiObject>, settings: CheckedSettings, parent?: Cluster, mended = false) {
    this.settings = settings;
    this.#parent = parent;
    for (const object of objects) {
      const type = typeOf(object);
      const { namespace, name } = object;
      if (object.refusal && !mended) {
        this.#refused.set(keyOf(type, namespace, name), object);
        continue;
      }
      this.#stored.set(keyOf(type, namespace, name), object);
      for (const former of object.formerNames ?? []) {
        if (former !== name) this.#renamed.set(keyOf(type, namespace, former), object);
      }
      for (const scope of [type, `${type}/${namespace}`]) {
        const list = this.#own.get(scope);
        if (list) list.push(object);
        else this.#own.set(scope, [object]);
      }
    }
  }

  get(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#stored.get(keyOf(type, namespace, name)) ?? this.#parent?.get(type, namespace, name);
  }

  list(type: string, namespace?: string): readonly ApiObject[] {
    const scope = namespace === undefined ? type : `${type}/${namespace}`;
    let list = this.#lists.get(scope);
    if (!list) {
      const inherited = this.#parent?.list(type, namespace) ?? NONE;
      const own = this.#own.get(scope);
      const isCovered = (object: ApiObject): boolean => this.#stored.has(keyOf(type, object.namespace, object.name));
      list = own ? interned([...inherited.filter((object) => !isCovered(object)), ...own]) : inherited;
      this.#lists.set(scope, list);
    }
    return list;
  }

  refused(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#refused.get(keyOf(type, namespace, name)) ?? this.#parent?.refused(type, namespace, name);
  }

  formerlyNamed(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#renamed.get(keyOf(type, namespace, name)) ?? this.#parent?.formerlyNamed(type, namespace, name);
  }
}
