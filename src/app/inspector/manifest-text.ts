import { stringify } from 'yaml';
import type { Json } from '../../engine/model/node.ts';
import { looksSecret, MASK } from '../../engine/model/secrecy.ts';
import type { JsonObject } from '../../engine/report.ts';

/** It repeats the whole object, secret values included. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const DATA_FIELDS = ['data', 'stringData', 'binaryData'];
/** A shorter secret value, such as `true`, is too likely to stand elsewhere by chance. */
const SHORTEST_COPY = 6;

const objectOf = (value: Json | undefined): JsonObject =>
  value && typeof value === 'object' && !Array.isArray(value) ? value : {};

export function manifestTitle({ kind, metadata }: JsonObject): string {
  const { namespace, name } = objectOf(metadata);
  return `${kind} ${[namespace, name].filter(Boolean).join('/')}`;
}

/** Writes manifests as YAML. Unless revealed, Secret data, copies of it and values under names like PASSWORD are masked. */
export function manifestWriter(all: readonly JsonObject[], revealed: boolean): (manifest: JsonObject) => string {
  const secrets = all.filter(({ kind }) => kind === 'Secret');
  const values = secrets.flatMap((secret) => DATA_FIELDS.flatMap((field) => Object.values(objectOf(secret[field]))));
  const copies = new Set(values.filter((value) => typeof value === 'string' && value.length >= SHORTEST_COPY));

  return (manifest) => {
    const data = new Set<unknown>(DATA_FIELDS.map((field) => manifest[field]));
    function mask(this: JsonObject, key: string, value: Json): Json {
      const inData = data.has(this) && (manifest.kind === 'Secret' || looksSecret(key));
      const inEnv = key === 'value' && typeof this.name === 'string' && looksSecret(this.name);
      return inData || inEnv || key === LAST_APPLIED || (key !== 'name' && copies.has(value)) ? MASK : value;
    }
    const shown = revealed ? manifest : JSON.parse(JSON.stringify(manifest, mask));
    // kubectl reads YAML 1.1, in which an unquoted `yes` or `010` is no string.
    return stringify(shown, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });
  };
}
