import { isHidden, MASK } from '../../engine/model/secrecy.ts';
import { knownText } from '../../engine/model/value.ts';
import type { JsonObject, Report } from '../../engine/report.ts';
import { secrecyOf } from '../../engine/secrecy/apply.ts';
import { Copies } from '../../engine/secrecy/copies.ts';
import { scanFile } from '../../engine/secrecy/files.ts';
import { candidatesOf } from '../../engine/secrecy/flows.ts';
import { guessed, type Hit, hitIn, type Seen } from '../../engine/secrecy/hit.ts';
import { replaceRanges } from './replace.ts';

/** A shorter value, such as `true`, is too likely to stand elsewhere by chance. */
const SHORTEST_COPY = 4;

/**
 * Masks the built objects of a report. They have no lines, so each is read as a file of its own, and a secret that the
 * build moved is known by its text.
 */
export function manifestMasker(report: Report): (manifest: JsonObject) => JsonObject {
  const marked = report.containers.flatMap((each) => [...candidatesOf(each).map(([, one]) => one), ...each.words]);
  const texts = marked.flatMap((source) => {
    const isOwn =
      source.secret && source.masked === undefined && !('holder' in source && source.holder?.kind === 'Secret');
    const isComposed = source.steps?.some(({ outcome }) => outcome === 'expanded');
    return isOwn && !isComposed ? [knownText(source.written ?? source.value).trim()] : [];
  });
  // Of `--flag=value`, the scan sees the value.
  const values = texts.flatMap((text) => [text, text.slice(text.indexOf('=') + 1).trim()]);
  const whole = new Set(values.filter((text) => text.length >= SHORTEST_COPY));
  const copies = secrecyOf(report)?.copies ?? new Copies(texts.map((value) => ({ ...guessed(''), value })));
  const more = ({ text, isValue, isFile }: Seen): readonly Hit[] => {
    if (isFile) return [];
    return isValue && whole.has(text.trim()) ? hitIn(text, guessed('a copy of a secret')) : copies.in(text);
  };
  return (manifest) => {
    const text = JSON.stringify(manifest, null, 1);
    const ranges = scanFile('', text, 'yaml', { more }).filter(isHidden);
    if (ranges.length === 0) return manifest;
    try {
      return JSON.parse(
        replaceRanges(text, ranges, ({ form }) => (form === 'number' ? `"${MASK}"` : MASK)),
      ) as JsonObject;
    } catch {
      const { apiVersion = null, kind = null } = manifest;
      return { apiVersion, kind, masked: MASK };
    }
  };
}
