import { decodeBase64 } from '../model/base64.ts';
import { flatMap } from '../model/lists.ts';
import { at, isNull, type MapNode, type Node, type Scalar, textAt } from '../model/node.ts';
import { isWords } from '../model/secret-values.ts';
import { guessed, type Hit, hasNothingToHide, hitIn, hitsAround, type Verdict } from './hit.ts';
import { isData, isKey, isSecretKind, isStringData, SECRET_TYPE } from './look-alikes.ts';

const SECRET_FIELDS = /^(?:apiVersion|kind|metadata|type|data|stringData|immutable|sops|\$patch)$/;
const METADATA_FIELDS =
  /^(?:name|generateName|namespace|labels|annotations|uid|resourceVersion|generation|selfLink|(?:creation|deletion)Timestamp|finalizers|ownerReferences|managedFields)$/;
const GENERATOR_FIELDS = /^(?:name|namespace|behavior|type|literals|envs?|files|options|apiVersion|kind|metadata)$/;

/** A node, and those that a second key of the same name put out of sight. */
export function withRepeats(node: Node): Node[] {
  const nodes = [node];
  for (let past = node.replaces; past; past = past.node.replaces) nodes.push(past.node);
  return nodes;
}

const keysOf = (node: Node | undefined): string[] => (node?.type === 'map' ? [...node.entries.keys()] : []);
const isOneWord = (node: Node | undefined): boolean => !node || (node.type === 'scalar' && /^\S*$/.test(node.text));

/** Whether a map is meant as a Secret, typos and all. `isWhole` holds for a document, and for an item of a List. */
export function looksLikeSecretObject(map: MapNode, isWhole: boolean): boolean {
  const kind = map.entries.get('kind');
  if (!isWhole && !kind) return false;
  const keys = keysOf(map);
  const kinds = kind ? withRepeats(kind).map((each) => textAt(each) ?? '') : [];
  if (kinds.some((each) => isSecretKind(each.split(' ', 1)[0] ?? '')))
    return !keys.includes('items') && (isWhole || keys.some((key) => key === 'metadata' || isData(key)));
  if (!isWhole) return false;
  const hasData = keys.some(isData) || keysOf(at(map, 'metadata')).some(isData);
  const isTyped = /^(?:Opaque|kubernetes\.io\/)/.test(textAt(map, 'type') ?? '');
  return keys.some(isStringData) || (hasData && (isTyped || !kinds[0]));
}

export const isDataSound = (data: Node): boolean =>
  data.type === 'map' && [...data.entries].every(([key, value]) => value.type === 'scalar' && /^[\w.-]+$/.test(key));

/** False where a slip may have put a value somewhere else than under `data` or `stringData`. */
export function isSecretSound(secret: MapNode): boolean {
  const metadata = at(secret, 'metadata');
  const data = ['data', 'stringData'].map((key) => secret.entries.get(key)).filter((node) => node !== undefined);
  const type = textAt(secret, 'type');
  return (
    keysOf(secret).every((key) => SECRET_FIELDS.test(key)) &&
    keysOf(metadata).every((key) => METADATA_FIELDS.test(key)) &&
    metadata?.type !== 'scalar' &&
    (type === undefined || SECRET_TYPE.test(type) || isWords(type)) &&
    [at(secret, 'apiVersion'), at(secret, 'kind'), at(metadata, 'name'), at(metadata, 'namespace')].every(isOneWord) &&
    flatMap(data, withRepeats).every((each) => isDataSound(each) || isNull(each))
  );
}

export function isGeneratorSound(generator: Node): boolean {
  const isList = (key: string): boolean => {
    const list = generator.type === 'map' ? generator.entries.get(key) : undefined;
    return !list || (list.type === 'list' && !list.replaces && list.items.every((item) => item.type === 'scalar'));
  };
  return (
    generator.type === 'map' &&
    keysOf(generator).every((key) => GENERATOR_FIELDS.test(key)) &&
    ['name', 'namespace', 'behavior', 'type'].every((key) => isOneWord(at(generator, key))) &&
    keysOf(at(generator, 'options')).every((key) => /^(?:labels|annotations|disable\w+|immutable)$/.test(key)) &&
    ['literals', 'envs', 'files'].every(isList)
  );
}

/** A `username` that is a part of the Secret's own name hides nothing, and an operator goes by it. */
export function isOwnUserName(secret: MapNode, value: Scalar, isEncoded: boolean): boolean {
  const user = (isEncoded ? decodeBase64(value.text).text : value.text).replaceAll('_', '-');
  const name = textAt(secret, 'metadata', 'name') ?? '';
  return user !== '' && `-${name.replaceAll('.', '-')}-`.includes(`-${user}-`);
}

/** Base64 that is broken, or that is not text, has to stay so: both decide whether a container starts. */
export function base64Hits(encoded: string, verdict: Verdict): Hit[] {
  const { text, isUtf8, badByte } = decodeBase64(encoded);
  if (badByte !== undefined) return hitsAround(encoded, verdict);
  if (hasNothingToHide(text.trim())) return [];
  return hitIn(encoded, verdict).map((hit) =>
    isUtf8 ? { ...hit, form: 'base64', value: text } : { ...hit, form: 'bytes' },
  );
}

export function isBase64Text(encoded: string): boolean {
  const { text, isUtf8, badByte } = decodeBase64(encoded);
  return (
    badByte === undefined && ((isUtf8 && /^[\P{C}\s]+$/u.test(text)) || (encoded.length >= 24 && !isWords(encoded)))
  );
}

/**
 * What stands in front of a Secret's value, with offsets in its source: a key that is no name, and a password that
 * YAML took for a tag or an anchor because it begins with `!` or `&`.
 */
export function frontHits(value: Scalar, key: string, verdict: Verdict): Hit[] {
  const { source, keyStart, start, end } = value;
  if (!source || keyStart === undefined) return [];
  const { text } = source;
  const keyAt = keyStart + Number(/["']/.test(text[keyStart] ?? ''));
  if (!text.startsWith(key, keyAt)) return [];
  const keyEnd = keyAt + key.length;
  const hits = isKey(key) ? [] : hitIn(text, { ...guessed('an odd key in a Secret'), form: 'name' }, keyAt, keyEnd);
  const front = text.slice(keyEnd, Math.max(start, end === start ? text.indexOf('\n', keyEnd) : start));
  if (!/[!&]/.test(front)) return hits;
  for (const { 0: property, index } of front.matchAll(/(?<=\s)[!&]\S*/g)) {
    const isMeant = property[0] === '&' ? text.includes(`*${property.slice(1)}`) : /^!!(?:str|binary)$/.test(property);
    if (!isMeant) hits.push(...hitIn(text, verdict, keyEnd + index, keyEnd + index + property.length));
  }
  return hits;
}
