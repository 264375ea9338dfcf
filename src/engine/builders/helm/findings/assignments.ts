import { fixOf, replaceText } from '../../../fixes/edits.ts';
import type { Finding, Fix } from '../../../model/finding.ts';
import { originOf } from '../../../model/origin.ts';
import type { Assignments } from '../../chart-renderer.ts';
import type { BadAssignment } from '../values/assign.ts';
import { invalidValues } from '../values/read-values.ts';

/** Escapes each comma that no `key=` follows. */
function escapeCommas({ text, from }: Assignments): Fix | undefined {
  const { source, start } = from;
  if (source?.text.slice(start, from.end) !== text || text.includes('={')) return undefined;
  const edits = Array.from(text.matchAll(/(?<!\\),(?![^,=]*=|$)/g), ({ index }) =>
    replaceText({ source, start: start + index, end: start + index }, '\\'),
  );
  return edits.length > 0 ? fixOf('Escape the commas', ...edits) : undefined;
}

/** Helm's own message repeats the text after the comma, which may be a part of a password. */
export function assignmentFinding(layer: Assignments, { message, offset, lacksValue }: BadAssignment): Finding {
  const { flag, from } = layer;
  const isComma = lacksValue && offset > 0 && flag !== '--set-json';
  return invalidValues({
    at: originOf(from),
    summary: isComma
      ? `A comma ends a value of ${flag}, so Helm takes what follows it for another key, which has no value.`
      : `Helm cannot read this ${flag}.`,
    remedy: isComma
      ? 'Write a comma inside a value as \\, (a\\,b), or use --set-literal.'
      : lacksValue
        ? 'Write key=value, with no space around the =.'
        : undefined,
    realError: `failed parsing ${flag} data: ${message.replace('key has', 'key "…" has')}`,
    fixes: isComma ? [escapeCommas(layer)] : [],
  });
}
