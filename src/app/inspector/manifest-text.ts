import { stringify } from 'yaml';
import type { Json } from '../../engine/model/node.ts';
import type { JsonObject, Report } from '../../engine/report.ts';
import { withoutNames } from '../../scenario/mask.ts';
import { manifestMasker } from '../../scenario/redaction/manifests.ts';

const objectOf = (value: Json | undefined): JsonObject =>
  value && typeof value === 'object' && !Array.isArray(value) ? value : {};

export function manifestTitle({ kind, metadata }: JsonObject): string {
  const { namespace, name } = objectOf(metadata);
  return `${kind} ${[namespace, name].filter(Boolean).join('/')}`;
}

/** Writes a report's manifests as YAML. Unless revealed, their secret values are masked. */
export function manifestWriter(report: Report, revealed: boolean): (manifest: JsonObject) => string {
  const mask = revealed ? undefined : manifestMasker(report);
  return (manifest) => {
    const shown = mask ? withoutNames(mask(manifest), report.secretNames) : manifest;
    // kubectl reads YAML 1.1, in which an unquoted `yes` or `010` is no string.
    return stringify(shown, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });
  };
}
