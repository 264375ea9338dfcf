import { at, itemsAt, type MapNode, type Node, type Scalar, textAt } from '../model/node.ts';
import type { Span } from '../model/origin.ts';
import { kindOfName } from '../model/secret-names.ts';
import { isWords } from '../model/secret-values.ts';
import { commandHits } from './commands.ts';
import { entryHits } from './env-file.ts';
import {
  type Extra,
  guessed,
  type Hit,
  hitsAround,
  moved,
  NO_HITS,
  namedHits,
  type Verdict,
  verdictOf,
} from './hit.ts';
import { inlineHits } from './inline.ts';
import { strayHits } from './lines.ts';
import { isData, isSecretGenerator, isSecretKind, isStringData } from './look-alikes.ts';
import {
  base64Hits,
  frontHits,
  isBase64Text,
  isDataSound,
  isGeneratorSound,
  isOwnUserName,
  isSecretSound,
  looksLikeSecretObject,
  withRepeats,
} from './secret-objects.ts';
import { whereWritten } from './written.ts';

/** What a patch is applied to. */
export type Target = 'secret' | 'other';

export interface WalkOptions {
  /** False where the document has a fault, so that nothing in it is certain. */
  readonly isSound: boolean;
  /** True for a chart's values, where any key may become a variable and no map is an object by itself. */
  readonly isValues: boolean;
  readonly target?: Target;
  readonly extra?: Extra;
  /** Finds the secrets in a string's text from `from` on, which may be a document of its own. */
  inner(scalar: Scalar, from: number, target: Target | undefined): readonly Hit[];
}

/** `identity` ties objects together, so it stays even where a secret has the same text. */
type Place = 'identity' | 'field' | 'value';

const keys = (list: string): ReadonlySet<string> => new Set(list.split(' '));

const IDENTITY = keys(
  'apiVersion kind name namespace key path op fieldPath fieldPaths resources bases components envs files clusterIP clusterIPs secretName serviceName serviceAccountName image',
);
const ALL_IDENTITY = keys('labels matchLabels selector openAPIV3Schema sops managedFields');
const HOLDS_VALUES = keys(
  'value data binaryData literals command args annotations substitute values valuesObject valuesInline Env',
);
const HOLDS_DATA = keys('data binaryData substitute');

const isCommandField = (name: string): boolean => name === 'command' || name === 'args';

/** Finds the secrets of one YAML or JSON document by where each value stands. */
export class Walk {
  readonly hits: Hit[] = [];
  readonly scalars: Scalar[] = [];
  /** The Secrets and their generators. */
  readonly secrets: Span[] = [];
  /** Those of them that a slip has damaged, so that only their text can tell what is structure. */
  readonly damaged: Node[] = [];
  hasDamagedGenerator = false;
  readonly #options: WalkOptions;

  constructor(root: Node, options: WalkOptions) {
    this.#options = options;
    for (const node of root.type === 'list' ? root.items : [root]) {
      if (node.type === 'map')
        this.#map(node, '', options.isValues ? 'value' : 'field', !options.isValues, options.target);
      else this.#node(node, '', 'field');
    }
  }

  #add(scalar: Scalar, hits: readonly Hit[]): void {
    if (hits.length === 0) return;
    const isNumber = typeof scalar.value === 'number' && !this.#options.isValues;
    for (const hit of whereWritten(scalar, hits)) this.hits.push(isNumber ? { ...hit, form: 'number' } : hit);
  }

  #verdict(reason: string, isSound: boolean): Verdict {
    return verdictOf(isSound && this.#options.isSound ? 'certain' : 'guessed', reason);
  }

  #scalar(scalar: Scalar, name: string, place: Place, target?: Target, isItem = false): void {
    this.scalars.push(scalar);
    const { text, value } = scalar;
    if (value === null || typeof value === 'boolean') return;
    if (place === 'identity') {
      const hits = inlineHits(text);
      if (hits.length > 0) this.#add(scalar, name === 'name' ? hits.map((hit) => ({ ...hit, form: 'name' })) : hits);
      return;
    }
    // A script may begin with an assignment.
    const isScript = isCommandField(name) && /^[^-].*\n./.test(text);
    const entry = isItem && !isScript && text.includes('=') ? entryHits(text, undefined) : undefined;
    const from = entry ? text.indexOf('=') + 1 : 0;
    const isBinary = typeof value === 'string' && value !== text;
    const named = entry ?? namedHits(name, text);
    if (named.length > 0) this.#add(scalar, isBinary ? base64Hits(text, named[0] as Hit) : named);
    const partOf = (entry ? text.slice(0, from - 1) : name) || undefined;
    const inner = this.#options.inner(scalar, from, target);
    if (inner.length > 0)
      this.#add(
        scalar,
        inner.map((hit) => ({ ...hit, partOf: hit.partOf ?? partOf })),
      );
    const { extra } = this.#options;
    if (!extra) return;
    const seen = { text: text.slice(from), name: entry ? text.slice(0, from - 1) : name, isValue: place === 'value' };
    this.#add(scalar, moved(extra(seen, scalar.keyStart ?? scalar.start, scalar.end), from));
  }

  #node(node: Node, name: string, place: Place, target?: Target): void {
    for (let each: Node | undefined = node; each; each = each.replaces?.node) {
      if (each.type === 'scalar') this.#scalar(each, name, place, target);
      else if (each.type === 'map') this.#map(each, name, place, false, target);
      else this.#list(each.items, name, place, target);
    }
  }

  #list(items: readonly Node[], name: string, place: Place, target?: Target): void {
    for (const item of items) {
      if (item.type === 'scalar') this.#scalar(item, name, place, target, true);
      else if (item.type === 'map' && name === 'items')
        this.#map(item, '', place, item.entries.has('metadata'), target);
      else this.#node(item, name, place, target);
    }
    if (items[1]?.type === 'scalar' && place !== 'identity' && !isCommandField(name)) this.#command('', items);
  }

  /** An image's name stands for the program that it runs. */
  #command(image: string, items: readonly Node[]): void {
    const words = [image.replace(/[:@][^/]*$/, ''), ...items.map((item) => textAt(item) ?? '')];
    for (const [index, hits] of commandHits(words)) {
      const item = items[index - 1];
      if (item?.type === 'scalar') this.#add(item, hits);
    }
  }

  #map(map: MapNode, parent: string, place: Place, isWhole: boolean, target?: Target): void {
    const { entries } = map;
    const kind = textAt(map, 'kind');
    const isPatch = entries.has('op') && entries.has('path');
    const isAimed = target === 'secret' && (entries.has('data') || entries.has('stringData'));
    const isSecret = !isPatch && (isAimed || looksLikeSecretObject(map, isWhole && target !== 'other'));
    if (isSecret) this.#secret(map, kind === 'Secret' || (isAimed && parent === '' && kind === undefined));
    if (kind === 'SecretGenerator') this.#generator(map);
    if (isPatch) this.#operation(map, target);
    if (entries.has('command') || entries.has('args'))
      this.#command(textAt(map, 'image') ?? '', [...itemsAt(map, 'command'), ...itemsAt(map, 'args')]);

    const label = textAt(map, 'name') ?? textAt(map, 'key') ?? parent;
    const isData = place === 'value' && !this.#options.isValues && HOLDS_DATA.has(parent);
    let followsGenerator = false;
    entries.forEach((node, key) => {
      if (
        followsGenerator &&
        !/^[a-z][A-Za-z\d]{3,}$/.test(key.replace(/^(?:lit\w+|envs|files|name|type|behavior)$/, ''))
      )
        this.hasDamagedGenerator = true;
      followsGenerator = isSecretGenerator(key);
      if (isSecret ? key === 'data' || key === 'stringData' : isPatch && key === 'value') return;
      if (isData) this.#data(key, node, parent === 'binaryData');
      else if (ALL_IDENTITY.has(key) || (place === 'identity' && ALL_IDENTITY.has(parent))) this.#identity(node);
      else if (key === 'value') for (const name of this.#labels(map, label)) this.#node(node, name, 'value');
      else if (key === 'items') this.#node(node, key, 'field', isSecretKind(kind ?? '') ? 'secret' : undefined);
      else if (key === 'patch' || key === 'jsonOp') this.#node(node, key, 'field', targetOf(map));
      else if (key === 'secretKey' && namesKeyOfSecret(map)) this.#identity(node);
      else this.#field(key, node, parent, place, kind);
    });
    if (
      isWhole &&
      entries.has('items') &&
      [...entries.keys()].some((key) => !/^(?:apiVersion|kind|metadata|items)$/.test(key))
    )
      if (this.secrets.length > 0) this.damaged.push(map);
  }

  /** Both names of an entry that lost the dash in front of its second. */
  #labels(map: MapNode, label: string): string[] {
    const name = map.entries.get('name');
    return name?.replaces ? withRepeats(name).map((each) => textAt(each) ?? '') : [label];
  }

  #field(key: string, node: Node, parent: string, place: Place, kind: string | undefined): void {
    const isUnderSecret = node.type === 'scalar' && /secret|credentials/i.test(parent);
    if (isSecretGenerator(key)) {
      this.secrets.push(node);
      if (key !== 'secretGenerator' || node.type !== 'list' || node.replaces) this.hasDamagedGenerator = true;
      for (const generator of itemsAt(node)) this.#generator(generator);
    } else if (isStringData(key) && node.type === 'map') this.#secretData(node, guessed('under stringData'), false);
    else if (key === 'data' && kind !== undefined && kind !== 'ConfigMap') this.#unplacedData(node);
    else if (isUnderSecret && /^[A-Z][A-Z\d_]+$/.test(key))
      this.#add(
        node,
        namedHits('secret_key', node.text).map((hit) => ({ ...hit, name: key })),
      );
    // Among a chart's values, or in a file that an object holds, `key` may well be one that unlocks.
    const isIdentity = IDENTITY.has(key) && !(key === 'key' && (place === 'value' || this.#options.target === 'other'));
    const holdsValues = HOLDS_VALUES.has(key) || place === 'value';
    // In `secretKeys: {password: admin-password}` each value names a key.
    const isPointer = isUnderSecret && /^(?:secretKeys|existingSecret)/.test(parent) && kindOfName(parent) === 'about';
    this.#node(node, isPointer ? '' : key, isIdentity ? 'identity' : holdsValues ? 'value' : 'field');
  }

  #identity(node: Node): void {
    for (const each of withRepeats(node)) {
      if (each.type === 'scalar') this.#scalar(each, '', 'identity');
      else for (const child of each.type === 'map' ? each.entries.values() : each.items) this.#identity(child);
    }
  }

  #data(key: string, node: Node, isEncoded: boolean): void {
    const [named] = isEncoded && node.type === 'scalar' ? namedHits(key, node.text) : NO_HITS;
    if (named && node.type === 'scalar') this.#add(node, base64Hits(node.text, named));
    this.#node(node, key, 'value');
  }

  /** The `data` of a patch, whose own `kind` counts for nothing where a target is given. */
  #unplacedData(data: Node): void {
    for (const [name, value] of data.type === 'map' ? data.entries : []) {
      if (value.type === 'scalar' && isBase64Text(value.text))
        this.#add(
          value,
          base64Hits(value.text, { ...guessed('base64 that may go into a Secret', name), isUnplaced: true }),
        );
    }
  }

  #secret(secret: MapNode, isNamed: boolean): void {
    this.secrets.push(secret);
    if (!isNamed || !isSecretSound(secret)) this.damaged.push(secret);
    for (const [field, node] of secret.entries) {
      for (const data of isData(field) ? withRepeats(node) : []) {
        const isSound = isNamed && (field === 'data' || field === 'stringData') && isDataSound(data);
        this.#secretData(data, this.#verdict('in a Secret', isSound), !isStringData(field), secret);
      }
    }
    // Without its `data:` line, a Secret's entries fall to what stands above them.
    const isEmpty = !at(secret, 'data') && !at(secret, 'stringData');
    for (const field of isEmpty ? ['annotations', 'labels'] : []) {
      const map = at(secret, 'metadata', field);
      for (const [key, value] of map?.type === 'map' ? map.entries : [])
        if (/^[A-Z][A-Z\d_]*$/.test(key)) this.#secretData(value, guessed('in what looks like a Secret', key), false);
    }
  }

  #secretData(node: Node, verdict: Verdict, isEncoded: boolean, secret?: MapNode): void {
    for (const each of withRepeats(node)) {
      if (each.type === 'list') for (const item of each.items) this.#secretData(item, verdict, isEncoded);
      if (each.type === 'map')
        each.entries.forEach((value, name) => void this.#secretData(value, { ...verdict, name }, isEncoded, secret));
      if (each.type !== 'scalar') continue;
      this.scalars.push(each);
      const { text, value } = each;
      this.hits.push(...frontHits(each, verdict.name ?? '', verdict));
      if (value === null || typeof value === 'boolean') continue;
      if (verdict.name === 'username' && secret && isOwnUserName(secret, each, isEncoded)) continue;
      const isBinary = typeof value === 'string' && value !== text;
      this.#add(
        each,
        isEncoded || isBinary
          ? base64Hits(text, verdict)
          : hitsAround(text, { ...verdict, level: 'certain' }).map((hit) => ({ ...hit, level: verdict.level })),
      );
    }
  }

  #generator(generator: Node): void {
    const isSound = isGeneratorSound(generator);
    if (!isSound) this.hasDamagedGenerator = true;
    const verdict = this.#verdict('in a secretGenerator', isSound);
    for (const literal of itemsAt(generator, 'literals')) {
      if (literal.type !== 'scalar') continue;
      const { text } = literal;
      this.#add(literal, entryHits(text, verdict) ?? strayHits(text, 0, text.length, verdict.reason));
    }
  }

  #operation(operation: MapNode, target: Target | undefined): void {
    const steps = (textAt(operation, 'path') ?? '').split('/').filter(Boolean);
    const name = (steps.at(-1) ?? '').replaceAll('~1', '/');
    const node = operation.entries.get('value');
    if (!node) return;
    const verdict = guessed('in a patch of a Secret', name);
    const isInData = steps[0] === 'data';
    if (steps[0] === 'stringData' || (isInData && target === 'secret')) {
      this.#secretData(node, verdict, isInData);
      return;
    }
    if (isInData && target === undefined)
      this.#unplacedData(steps.length === 1 ? node : { ...operation, entries: new Map([[name, node]]) });
    if (node.type === 'scalar' && name === 'value' && steps.at(-3) === 'env' && namedHits('secret_key', node.text)[0])
      this.#add(
        node,
        hitsAround(node.text, { ...guessed('a patch of a variable that it does not name'), isUnplaced: true }),
      );
    if (node.type === 'scalar' && isCommandField(steps.at(-2) ?? '')) this.#list([node], name, 'value');
    else if (isInData) this.#node(node, name, 'value');
    else if (steps.length === 0) this.#node(node, '', 'field', target);
    else this.#field(name, node, steps.at(-2) ?? '', 'field', undefined);
  }
}

/** Whether a map's `secretKey` says which key of a Secret to use. Beside an `accessKey` it is the secret itself. */
function namesKeyOfSecret(map: MapNode): boolean {
  if (map.entries.has('remoteRef')) return true;
  const isBesideAccessKey = [...map.entries.keys()].some((key) => /^access/i.test(key));
  return map.entries.has('secretName') && !isBesideAccessKey && isWords(textAt(map, 'secretKey') ?? '');
}

/** A target's kind is a regular expression, and without one it matches every kind. */
function targetOf(entry: MapNode): Target | undefined {
  const kind = textAt(entry, 'target', 'kind');
  if (kind === undefined || !/^\w+$/.test(kind)) return undefined;
  return isSecretKind(kind) ? 'secret' : 'other';
}
