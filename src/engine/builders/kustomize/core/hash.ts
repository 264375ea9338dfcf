import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { at, entriesAt, type Json, mapAt, toJson } from '../../../model/node.ts';
import { byText } from '../../../model/prose.ts';
import type { Releases } from '../../../model/release.ts';
import { kustomizeReleases } from './releases.ts';
import { type Resource, rawAt } from './resources.ts';
import { fail } from './run.ts';

const namelessHash = kustomizeReleases.change('3.8.2', 'The hash of a generated object no longer covers its name.');
const shortEscapes = kustomizeReleases.change(
  '5.4.2',
  'Builds made with Go 1.22 hash a backspace or a form feed differently.',
);

const unicodeEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** UTF-8 sorts as code points do, which puts surrogate pairs after the rest of UTF-16. */
const sortable = (text: string): string => text.replace(/[\ud800-\udbff]/g, '\uffff$&');

/** Go's `json.Marshal`: sorted keys, and escapes for HTML. */
export function goJson(json: Json, indent = '', margin = indent && '\n'): string {
  if (typeof json !== 'object' || json === null)
    return JSON.stringify(json).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
  const inner = margin + indent;
  const [open, close] = Array.isArray(json) ? '[]' : '{}';
  const members = Array.isArray(json)
    ? json.map((item) => goJson(item, indent, inner))
    : Object.entries(json)
        .map(
          ([key, value]) => [sortable(key), `${goJson(key)}:${indent && ' '}${goJson(value, indent, inner)}`] as const,
        )
        .sort(([a], [b]) => byText(a, b))
        .map(([, member]) => member);
  return members.length > 0 ? open + inner + members.join(`,${inner}`) + margin + close : `${open}${close}`;
}

const LETTERS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

/** The ten characters that a generated object's name gets. */
export function hashOf({ node, id }: Resource, releases: Releases): string {
  const isNameless = namelessHash.in(releases);
  const data = at(node, 'data');
  const other = isNameless
    ? undefined
    : [...entriesAt(data).values()].find((each) => typeof (toJson(each) ?? '') !== 'string');
  if (other)
    fail(other, `Before ${namelessHash.from} the data of a generated object must be strings.`, { remedy: 'Quote it.' });
  const content: Record<string, Json> = {
    kind: id.kind,
    name: isNameless ? '' : id.name,
    data: data ? toJson(data) : isNameless ? '' : null,
  };
  if (id.kind === 'Secret') content.type = rawAt(node, 'type');
  const field = id.kind === 'Secret' ? 'stringData' : 'binaryData';
  const more = mapAt(node, field);
  if (more && (isNameless || field === 'binaryData')) content[field] = toJson(more);
  let text = goJson(content);
  if (!shortEscapes.in(releases)) {
    text = text.replace(/\\./g, (pair) => (pair === '\\b' ? '\\u0008' : pair === '\\f' ? '\\u000c' : pair));
  }
  return bytesToHex(sha256(utf8ToBytes(text)).subarray(0, 5)).replace(/[013ae]/g, (digit) => LETTERS[digit] ?? digit);
}
