import { decodeBase64 } from '../../engine/model/base64.ts';
import type { Context } from './context.ts';
import { holdsSecret } from './names.ts';
import { itemsOf, type Leaf, type Pairs, type Tree, textsAt, valuesAt } from './syntax.ts';

/** How a value is to be treated. An anchor that is used in several places gets the earliest of its marks. */
const MARKS = [
  /** A Secret's `data`. */
  'base64',
  /** A Secret's `stringData`. */
  'secret',
  /** A secretGenerator's `KEY=value`. */
  'secret-literal',
  /** Under a secret-looking name. */
  'named',
  /** A patch of `env/0/value`, which does not say whose value that is. */
  'unnamed',
  /** A patch whose target may be a Secret. */
  'secret-patch',
  /** Perhaps `KEY=value`. */
  'literal',
  /** Perhaps a variable's value. */
  'value',
  /** A patch whose target is no Secret. */
  'patch',
  'text',
  /** Ties objects together, so it stays even where a secret has the same text. */
  'identity',
] as const;
export type Mark = (typeof MARKS)[number];

/** What the map at the top of a document is: a Secret, not one, or whatever it says it is. */
export type Target = 'secret' | 'other' | 'unknown';

const IDENTITY =
  /^(?:apiVersion|kind|name|namespace|key|path|fieldPaths?|resources|bases|components|envs|files|labels|matchLabels|selector|clusterIPs?|secretName|serviceName|serviceAccountName|image|openAPIV3Schema)$/;

const isSecretKind = (kind: string): boolean => /^secret(?:list)?$/i.test(kind);

/** A target's kind is a regular expression, and without one it matches every kind. */
function mayTargetSecret(target: Tree): boolean {
  const kinds = textsAt(target, 'kind');
  return kinds.length === 0 || kinds.some((kind) => isSecretKind(kind) || !/^\w+$/.test(kind));
}

/** Decides, from where each value of a document stands, how it is redacted. */
export class Marker {
  readonly marks = new Map<Leaf, Mark>();
  readonly #context: Context;
  /** Aliases can make a tree exponentially large, so no part is walked twice for one purpose. */
  readonly #walked = new Map<Tree, Set<string>>();

  constructor(context: Context) {
    this.#context = context;
  }

  #isNew(tree: Tree, purpose: string): boolean {
    const purposes = this.#walked.get(tree) ?? new Set();
    if (purposes.has(purpose)) return false;
    this.#walked.set(tree, purposes.add(purpose));
    return true;
  }

  #markAll(tree: Tree, mark: Mark): void {
    if (tree.type === 'leaf') {
      const earlier = this.marks.get(tree);
      if (!earlier || MARKS.indexOf(mark) < MARKS.indexOf(earlier)) this.marks.set(tree, mark);
    } else if (this.#isNew(tree, mark)) {
      for (const child of tree.type === 'items' ? tree.items : tree.pairs.map(([, value]) => value)) {
        this.#markAll(child, mark);
      }
    }
  }

  /** `mark` is for the values directly in this tree; maps inside it decide for themselves. */
  walk(tree: Tree, mark: Mark, target: Target): void {
    if (tree.type === 'leaf') this.#markAll(tree, mark);
    else if (!this.#isNew(tree, `${mark} ${target}`)) return;
    else if (tree.type === 'pairs') this.#walkMap(tree, mark, target);
    else {
      tree.items.forEach((item, index) => {
        const before = tree.items[index - 1];
        const flag = before?.type === 'leaf' && /^--?[\w.-]+$/.test(before.text) ? before.text : '';
        const isFlagValue = item.type === 'leaf' && !item.text.startsWith('--') && holdsSecret(flag);
        this.walk(item, isFlagValue ? 'named' : mark === 'text' ? 'literal' : mark, target);
      });
    }
  }

  #walkMap(map: Pairs, inherited: Mark, target: Target): void {
    const kinds = textsAt(map, 'kind');
    const isSecret = target === 'secret' || kinds.some(isSecretKind) || (target === 'unknown' && kinds.length === 0);
    if (kinds.includes('SecretGenerator')) this.#generator(map, true);
    if (kinds.includes('ConfigMapGenerator')) this.#generator(map, false);
    if (valuesAt(map, 'op').length > 0) this.#operation(map, target);
    this.#patch(map);
    const names = textsAt(map, 'name');
    const isExternal = valuesAt(map, 'remoteRef').length > 0;
    for (const [key, value] of map.pairs) {
      if (key === '<<') this.walk(value, inherited, isSecret ? 'secret' : 'other');
      else if (key === 'stringData') this.#secretData(map, value, 'secret');
      else if (key === 'data' && isSecret) this.#secretData(map, value, 'base64');
      else if (key === 'items') this.walk(value, 'text', kinds.some(isSecretKind) ? 'secret' : 'unknown');
      else if (key === 'value' && (inherited === 'named' || names.some(holdsSecret))) this.#markAll(value, 'named');
      else if (key === 'secretKey' && isExternal) this.#markAll(value, 'identity');
      else this.#field(key, value, inherited === 'value');
    }
    if (!names.some(holdsSecret)) return;
    for (const merged of valuesAt(map, 'value')) this.#markAll(merged, 'named');
  }

  /** A `username` that is a part of the Secret's own name hides nothing, and an operator goes by it. */
  #secretData(secret: Pairs, data: Tree, mark: 'base64' | 'secret'): void {
    const names = valuesAt(secret, 'metadata').flatMap((metadata) => textsAt(metadata, 'name'));
    const isInName = ({ text }: Leaf): boolean => {
      const user = (mark === 'base64' ? decodeBase64(text).text : text).replaceAll('_', '-');
      return user !== '' && names.some((name) => `-${name.replaceAll('.', '-')}-`.includes(`-${user}-`));
    };
    if (data.type !== 'pairs') this.#markAll(data, mark);
    for (const [key, value] of data.type === 'pairs' ? data.pairs : []) {
      this.#markAll(value, key === 'username' && value.type === 'leaf' && isInName(value) ? 'identity' : mark);
    }
  }

  #field(key: string, value: Tree, isVariable: boolean): void {
    if (key === 'secretGenerator' || key === 'configMapGenerator') {
      for (const generator of itemsOf(value)) this.#generator(generator, key === 'secretGenerator');
    }
    const namesASecret =
      !isVariable && /secret$/i.test(key) && value.type === 'leaf' && this.#context.vault.defines(value.text);
    if (holdsSecret(key) && !namesASecret) this.walk(value, 'named', 'other');
    else if (isVariable || key === 'value' || key === 'data' || key === 'binaryData')
      this.walk(value, 'value', 'other');
    else if (key === 'openAPIV3Schema' || key === 'selector') this.#markAll(value, 'identity');
    else if (key === 'labels' || key === 'matchLabels') this.#markAll(value, 'identity');
    else this.walk(value, IDENTITY.test(key) || namesASecret ? 'identity' : 'text', 'other');
    if (key !== 'binaryData' || value.type !== 'pairs') return;
    for (const [name, bytes] of value.pairs) if (holdsSecret(name)) this.#markAll(bytes, 'base64');
  }

  #generator(generator: Tree, isSecret: boolean): void {
    const { use } = this.#context;
    if (isSecret) for (const literals of valuesAt(generator, 'literals')) this.#markAll(literals, 'secret-literal');
    for (const path of textsAt(generator, 'envs').concat(textsAt(generator, 'env'))) {
      use(path, isSecret ? 'secret-env' : 'env');
    }
    for (const source of textsAt(generator, 'files')) {
      const path = source.slice(source.indexOf('=') + 1);
      const key = source.includes('=') ? source.slice(0, source.indexOf('=')) : path.slice(path.lastIndexOf('/') + 1);
      if (isSecret || holdsSecret(key)) use(path, 'secret-file');
    }
  }

  #patch(entry: Pairs): void {
    const targets = valuesAt(entry, 'target');
    if (targets.length === 0) return;
    const role = targets.some(mayTargetSecret) ? 'secret-patch' : 'patch';
    for (const path of textsAt(entry, 'path')) this.#context.use(path, role);
    for (const patch of valuesAt(entry, 'patch').concat(valuesAt(entry, 'jsonOp'))) this.walk(patch, role, 'other');
  }

  #operation(operation: Pairs, target: Target): void {
    for (const path of textsAt(operation, 'path')) {
      const steps = path.split('/').filter(Boolean);
      const last = (steps.at(-1) ?? '').replaceAll('~1', '/');
      for (const value of valuesAt(operation, 'value')) {
        if (steps[0] === 'stringData') this.#markAll(value, 'secret');
        else if (steps[0] === 'data' && target !== 'other') this.#markAll(value, 'base64');
        else if (steps.length === 0) this.walk(value, 'text', target);
        else if (last === 'value' && steps.at(-3) === 'env') this.#markAll(value, 'unnamed');
        else if (/^(?:args|command)$/.test(steps.at(-2) ?? '')) this.walk(value, 'literal', 'other');
        else this.#field(last, value, steps.length > 1 && steps[0] === 'data');
      }
    }
  }
}
