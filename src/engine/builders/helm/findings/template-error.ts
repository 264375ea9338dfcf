import { defineRule, type Finding, inputLimit } from '../../../model/finding.ts';
import { type Origin, originOf, placeOf } from '../../../model/origin.ts';
import { looksSecret, MASK } from '../../../model/secrecy.ts';
import type { TemplateError } from '../../../template/error.ts';
import { helmMessage } from '../../../template/functions/helm.ts';
import { switchesOf, switchesText } from '../explain/switches.ts';
import { walk } from '../values/paths.ts';
import { isFromUser, type ReleaseValues } from '../values/release-values.ts';

const templateFails = defineRule(
  'helm-template-error',
  'error',
  'A template of the chart cannot be parsed, or fails.',
  'Set the key that the template needs, or mend the template. The message names the line.',
);

const SHORTEST_SECRET = 4;
const LONGEST_MESSAGE = 2000;

/** A message may repeat a value. No Secret has been rendered yet, so the keys have to tell which are secret. */
function withoutSecrets(message: string, release: ReleaseValues): string {
  let masked = message;
  walk(release.values, (node, path) => {
    if (node.type !== 'scalar' || node.text.length < SHORTEST_SECRET || typeof node.value === 'boolean') return;
    const keys = isFromUser(release, node) ? path : path.slice(-1);
    if (!node.secret && !keys.some((step) => typeof step === 'string' && looksSecret(step))) return;
    // A plain word is also a part of the names of keys and templates.
    masked = /^[-a-z]+$/.test(node.text)
      ? masked.replace(new RegExp(`(?<!\\w)${node.text}(?!\\w|[-\\w]*/(?:templates|charts)/)`, 'g'), MASK)
      : masked.replaceAll(node.text, MASK).replaceAll(JSON.stringify(node.text).slice(1, -1), MASK);
  });
  return masked;
}

export function templateFinding(
  error: TemplateError,
  release: ReleaseValues,
  helm: string,
  fallback: Origin | undefined,
): Finding {
  const { kind, reason } = error.fault;
  const at = originOf(error.fault.at) ?? fallback;
  if (kind === 'limit')
    return inputLimit({
      at,
      summary: reason,
      remedy: 'Look for a template that includes itself, or a loop that never ends.',
    });
  const switches = switchesOf(release, [error.fault]);
  const lead = {
    parse: 'Helm cannot parse this template.',
    exec: 'This template fails.',
    fail: 'The chart refuses these values.',
  }[kind];
  return templateFails({
    at,
    summary: switches.length > 0 ? `${lead} It is about ${switchesText(switches)}.` : lead,
    realError: withoutSecrets(helmMessage(error, helm), release).trim().slice(0, LONGEST_MESSAGE),
    related: switches.flatMap((each) => placeOf(each) ?? []),
  });
}
