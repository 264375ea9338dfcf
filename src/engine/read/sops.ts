import { decodeBase64 } from '../model/base64.ts';
import { stringNode, withEntry } from '../model/build.ts';
import { derived } from '../model/caches.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { at, type MapNode, mapAt, type Node, type Scalar, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import { unknown } from '../model/value.ts';

const encrypted = defineRule(
  'sops-encrypted',
  'info',
  'An object is encrypted with SOPS: its keys are known, and its values are not.',
  'Nothing, if it is decrypted before it is applied. To see its values, give whyenv the output of `sops --decrypt`.',
);

const MARK = 'ENC[AES256_GCM,data:';
/** No ciphertext is shorter. */
const SHORTEST = 40;
/** The `mac` of SOPS's own entries, as YAML, JSON, INI and dotenv files spell it. */
const FILE_MARK = /mac"? *[:=] *"?ENC\[AES256_GCM,/;

/** True for a document that SOPS has encrypted. */
export const hasSopsField = (node: Node): boolean => at(node, 'sops', 'mac') !== undefined;

/** True where SOPS has left no field readable, as it does without `encrypted_regex`. */
export const isWhollyEncrypted = (node: Node): boolean =>
  hasSopsField(node) && textAt(node, 'kind')?.startsWith(MARK) === true;

export const isEncryptedFile = (text: string): boolean => FILE_MARK.test(text);

function hidden(scalar: Scalar, name: string): Scalar {
  const { value, text, parts } = stringNode(unknown(`${name}, encrypted with SOPS`));
  return { ...scalar, value, text, parts };
}

function withUnknowns(node: Node, path: string, owner: string): Node {
  if (node.type === 'scalar') return node.text.startsWith(MARK) ? hidden(node, `${path} of ${owner}`) : node;
  if (node.type === 'list')
    return { ...node, items: node.items.map((item, index) => withUnknowns(item, `${path}[${index}]`, owner)) };
  const prefix = /^(?:|data|stringData)$/.test(path) ? '' : `${path}.`;
  const entries = Array.from(node.entries, ([key, child]) => [key, withUnknowns(child, prefix + key, owner)] as const);
  return { ...node, entries: new Map(entries) };
}

/** A document with an unknown for each encrypted value, and without the `sops` field. `owner` is for their labels. */
export function decryptedDocument(node: MapNode, owner: string): MapNode {
  return hasSopsField(node) ? (withUnknowns(withEntry(node, 'sops', undefined), '', owner) as MapNode) : node;
}

/** The keys that a generator has made from encrypted files. A whole file keeps its text, in which keys can be read. */
function decryptedData(data: MapNode, owner: string, isEncoded: boolean): MapNode {
  let entries: Map<string, Node> | undefined;
  for (const [key, child] of data.entries) {
    if (child.type !== 'scalar' || child.parts || child.text.length < SHORTEST) continue;
    const text = isEncoded ? decodeBase64(child.text).text : child.text;
    if (!text.startsWith(MARK) && !isEncryptedFile(text)) continue;
    const made = hidden(child, `${key} of ${owner}`);
    entries ??= new Map(data.entries);
    entries.set(key, text.startsWith(MARK) ? made : { ...child, parts: made.parts });
  }
  if (!entries) return data;
  for (const key of data.entries.has('sops_mac') ? data.entries.keys() : [])
    if (key.startsWith('sops_')) entries.delete(key);
  return { ...data, entries };
}

/** An object as it is once decrypted: its keys are known, and its values are not. Any other stays the same node. */
export const decrypted = derived((object: MapNode): MapNode => {
  const kind = textAt(object, 'kind');
  const owner = `${kind} ${textAt(object, 'metadata', 'name')}`;
  if (hasSopsField(object)) return decryptedDocument(object, isWhollyEncrypted(object) ? 'an object' : owner);
  const data = kind === 'Secret' || kind === 'ConfigMap' ? mapAt(object, 'data') : undefined;
  const plain = data && decryptedData(data, owner, kind === 'Secret');
  return plain === data ? object : withEntry(object, 'data', plain);
});

export function encryptedFinding(object: MapNode): Finding {
  const where = headOriginOf(at(object, 'sops'));
  if (isWhollyEncrypted(object)) {
    const summary = 'SOPS has encrypted even the kind and the name of this object, so it is left out.';
    const remedy = "Encrypt it with --encrypted-regex '^(data|stringData)$' to keep those readable.";
    return encrypted({ at: where, severity: 'warning', summary, remedy });
  }
  return encrypted({
    at: where,
    summary: `This ${textAt(object, 'kind')} is encrypted with SOPS, so its keys are known and its values are not.`,
    remedy: 'It is taken to be decrypted before it is applied, as by sops --decrypt or by Flux.',
  });
}
