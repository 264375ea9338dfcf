import { nearMiss } from '../api-server/decode.ts';
import { ALL_CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import { TEMPLATE_PATHS } from '../api-server/validate-workload.ts';
import { derived } from '../model/caches.ts';
import { type ApiObject, typeOf } from '../model/cluster.ts';
import { at, entriesAt, isNull, itemsAt, type Node, scalarAt, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Mention } from '../report.ts';

type Path = readonly (string | number)[];

const NAME = /^[A-Za-z_][\w.-]{0,127}$/;
const ASSIGNMENT = /^([A-Za-z_][\w.-]{0,127})(?:=|: ?)/;
const ENTRY_FORM = 'Each entry is a `- name:` line with a `value:` line below it.';
const LOST_DASH = 'The entry below it has lost its dash, and so takes this one’s place.';
const REFERENCES = ['configMapRef', 'secretRef', 'configMapKeyRef', 'secretKeyRef'];

const isLike = (key: string | number | undefined, field: string): boolean =>
  typeof key === 'string' && nearMiss(key.replace(/[-_]/g, ''), [field]) !== undefined;
const isEnvLike = (key: string | number | undefined): boolean =>
  typeof key === 'string' && /^(?:envs?|evn|environment|(?:extra_?)?env_?var(?:iable)?s|extra_?envs?)$/i.test(key);
const shown = (path: Path): string => path.filter((step) => typeof step === 'string').join('.') || 'the top';

/** Finds the names in one object that look as if they set a variable and do not. */
class SlipFinder {
  readonly mentions: Mention[] = [];
  readonly #object: ApiObject;
  /** The path of its pod spec, where it is a built-in workload. */
  readonly #podSpec: Path | undefined;

  constructor(object: ApiObject) {
    this.#object = object;
    const template = TEMPLATE_PATHS.get(typeOf(object));
    this.#podSpec = template && [...template, 'spec'];
  }

  #add(node: Node, name: string | undefined, reason: string | undefined, refersTo?: Mention['refersTo']): void {
    if (!name || !NAME.test(name)) return;
    const { kind, name: workload, namespace } = this.#object;
    const owner = this.#podSpec ? `${namespace}/${kind}/${workload}` : undefined;
    if (reason || refersTo)
      this.mentions.push({ ...headOriginOf(node), name, reason, isSlip: reason !== undefined, owner, refersTo });
  }

  /** Why a field at this path is not the container's `field`, unless it is. */
  #misplacement(path: Path, field: string): string | undefined {
    const [key, above] = [path.at(-1), path.slice(0, -1)];
    const spec = this.#podSpec ?? [];
    const isInContainer =
      above.length === spec.length + 2 &&
      spec.every((step, index) => step === above[index]) &&
      ALL_CONTAINER_LISTS.some((list) => list === above[spec.length]);
    if (!isInContainer) {
      const right = `It belongs in an item of ${shown(spec)}.containers, at the depth of that container’s image.`;
      return `This ${key} stands under ${shown(above)}, where nothing reads it. ${right}`;
    }
    return key === field ? undefined : `It stands under ${key}, and the field is spelt ${field}.`;
  }

  #env(node: Node, path: Path): void {
    const misplaced = this.#misplacement(path, 'env');
    const name = scalarAt(node, 'name');
    if (node.type === 'map' && name) {
      this.#add(name, name.text, misplaced ?? 'This entry has lost its dash, so env is a map and no list.');
    } else if (node.type === 'map') {
      for (const [key, child] of node.entries)
        this.#add(child, key, misplaced ?? `env is a map here, and must be a list. ${ENTRY_FORM}`);
    }
    for (const item of node.type === 'list' ? node.items : node.type === 'scalar' ? [node] : []) {
      const own = item.type === 'scalar' ? item : scalarAt(item, 'name');
      const assigned = ASSIGNMENT.exec(own?.text ?? '')?.[1];
      if (own && (assigned || own === item)) {
        this.#add(
          own,
          assigned ?? own.text,
          misplaced ?? `This is Docker’s form, and Kubernetes does not split it. ${ENTRY_FORM}`,
        );
      } else if (own) this.#add(own, own.text, misplaced);
      const read = own ? undefined : REFERENCES.map((field) => at(item, 'valueFrom', field, 'key')).find(Boolean);
      if (read) this.#add(read, textAt(read), misplaced ?? 'This entry reads the key, and has no name to give it.');
      const swallowed = own?.replaces?.node;
      if (swallowed && !own.writer && textAt(swallowed) !== own.text)
        this.#add(swallowed, textAt(swallowed), LOST_DASH);
      for (const [key, child] of item.type === 'map' ? item.entries : []) {
        if (key === 'name' || /^value(?:From)?$/.test(key)) continue;
        if (isLike(key, 'name') || (key === 'key' && !own && at(item, 'value')))
          this.#add(child, textAt(child), misplaced ?? `It stands under ${key}, and the field is spelt name.`);
        else this.#add(child, key, misplaced ?? `The name is written as a key. ${ENTRY_FORM}`);
      }
    }
  }

  #reference(node: Node, path: Path, field: string, parent: Node | undefined): void {
    const key = path.at(-1);
    const list = path.findLastIndex((step) => isLike(step, 'envFrom') || isEnvLike(step));
    const isInEnvFrom = isLike(path[list], 'envFrom');
    // A name that is indented too little stands beside its reference, which is then null.
    const name = isNull(node) ? at(parent, 'name') : node.type === 'scalar' ? node : at(node, 'name');
    const right = isInEnvFrom ? field.replace('Key', '') : field;
    if (!this.#podSpec || !name || list < 0 || (!isInEnvFrom && field.includes('Key'))) return;
    const reason =
      (isInEnvFrom
        ? this.#misplacement(path.slice(0, list + 1), 'envFrom')
        : `${key} belongs under envFrom, and not under env.`) ??
      (typeof path[list + 1] === 'number'
        ? undefined
        : 'This entry has lost its dash, so envFrom is a map and no list.') ??
      (key === right ? undefined : `It is referred to with ${key}, and the field is spelt ${right}.`) ??
      (node.type === 'scalar' ? `${key} takes a map, with the object under name.` : undefined);
    const kind = field.startsWith('secret') ? 'Secret' : 'ConfigMap';
    this.#add(name, textAt(name), reason, kind);
    const swallowed = node.writer ? undefined : at(node.replaces?.node, 'name');
    if (swallowed) this.#add(swallowed, textAt(swallowed), LOST_DASH, kind);
  }

  /** The keys of a ConfigMap or Secret that stand in no field of its data. */
  #data(): void {
    const { node, kind } = this.#object;
    const fields = kind === 'Secret' ? ['data', 'stringData'] : ['data', 'binaryData'];
    const visit = (map: Node, path: readonly string[]): void => {
      for (const [key, child] of map.type === 'map' ? map.entries : []) {
        const isKnown = path.length === 0 ? fields.includes(key) : /^(?:labels|annotations|managedFields)$/.test(key);
        if (isKnown) continue;
        if (child.type === 'map') visit(child, [...path, key]);
        // A stray line of a Secret may be a piece of its value.
        else if (/^[A-Z][A-Z\d]*(?:_[A-Z\d]+)*$/.test(key) || (path.length > 0 && path[0] !== 'metadata')) {
          const meant = path.length === 1 ? nearMiss(path[0] ?? '', fields) : undefined;
          const where = meant
            ? `under ${path[0]}, and the field is spelt ${meant}`
            : `${path.length > 0 ? 'under' : 'at'} ${shown(path)}, and a ${kind}’s keys belong under ${fields[0]}`;
          this.#add(child, key, `In ${kind} ${this.#object.name} it stands ${where}.`);
        }
      }
    };
    visit(node, []);
    for (const field of fields) this.#misshapenData(field);
  }

  /** A field of data that is a text or a list, or that has a map for a value. */
  #misshapenData(field: string): void {
    const { node, kind, name } = this.#object;
    const form = 'Each key is a `NAME: value` line right below it.';
    // A Secret's text may be a password with `=` in it, whose front part is no name.
    const assignedIn = (text: Node | undefined): string[] =>
      kind === 'Secret' ? [] : (textAt(text)?.match(/(?<!\S)[A-Za-z_][\w.-]{0,127}(?==)/g) ?? []);
    const whole = scalarAt(node, field);
    for (const key of assignedIn(whole))
      this.#add(
        { ...(whole ?? node), keyStart: undefined },
        key,
        `In ${kind} ${name}, ${field} is one text, and must be a map. ${form}`,
      );
    for (const item of itemsAt(node, field)) {
      const [first] = entriesAt(item).keys();
      const key = textAt(item, 'name') ?? first ?? assignedIn(item)[0];
      this.#add(item, key, `In ${kind} ${name}, ${field} is a list, and must be a map. ${form}`);
    }
    for (const [parent, map] of entriesAt(node, field)) {
      for (const [key, child] of entriesAt(map))
        this.#add(child, key, `In ${kind} ${name} it stands under ${parent}, and ${field} has no levels. ${form}`);
    }
  }

  #walk(node: Node, path: Path, parent?: Node): void {
    const key = path.at(-1);
    const word = isLike(path.at(-3), 'envFrom') && /^(?:configMap|secret)$/i.test(`${key}`) ? `${key}Ref` : `${key}`;
    const reference = /ref$/i.test(word) ? nearMiss(word, REFERENCES) : undefined;
    if (isEnvLike(key)) this.#env(node, path);
    if (reference) this.#reference(node, path, reference, parent);
    if (
      node.type === 'scalar' ||
      /^(?:status|labels|annotations|matchLabels|selector|managedFields|openAPIV3Schema)$/.test(`${key}`)
    )
      return;
    // An entry that slipped out of `env` stands among the containers, or in some other list.
    const isEntry =
      typeof key === 'number' &&
      !isEnvLike(path.at(-2)) &&
      at(node, 'value') &&
      /^[A-Z][A-Z\d_]+$/.test(textAt(node, 'name') ?? '');
    if (isEntry && this.#podSpec) {
      const reason = `This entry stands under ${shown(path)}, and belongs under a container’s env. Check its indent.`;
      this.#add(at(node, 'name') ?? node, textAt(node, 'name'), reason);
    }
    for (const [step, child] of node.type === 'map' ? node.entries : node.items.entries())
      this.#walk(child, [...path, step], node);
  }

  find(): Mention[] {
    const type = typeOf(this.#object);
    if (type === 'ConfigMap' || type === 'Secret') this.#data();
    else if (this.#podSpec) this.#walk(this.#object.node, []);
    return this.mentions;
  }
}

export const slipsIn = derived((object: ApiObject): readonly Mention[] => new SlipFinder(object).find());
