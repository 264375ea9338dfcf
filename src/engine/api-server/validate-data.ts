import { defineRule } from '../model/finding.ts';
import { at, entriesAt, type MapNode, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import { dataKey } from './names.ts';
import type { Validator } from './validator.ts';

const tooLargeToApply = defineRule(
  'too-large-to-apply',
  'error',
  'A ConfigMap or Secret is too large for a client-side apply. Only a note without `complete`.',
  'Use `kubectl apply --server-side` or `kubectl create`, or split the object.',
);

const MOST_DATA_BYTES = 1024 * 1024;
const MOST_ANNOTATION_BYTES = 256 * 1024;

/** For each type, the keys that it needs; of those in one list, any will do. */
const KEYS_BY_SECRET_TYPE = new Map([
  ['kubernetes.io/tls', [['tls.crt'], ['tls.key']]],
  ['kubernetes.io/basic-auth', [['username', 'password']]],
  ['kubernetes.io/ssh-auth', [['ssh-privatekey']]],
  ['kubernetes.io/dockerconfigjson', [['.dockerconfigjson']]],
  ['kubernetes.io/dockercfg', [['.dockercfg']]],
]);

export function validateData(check: Validator, object: MapNode, kind: string): void {
  const binary = entriesAt(object, 'binaryData');
  let size = 0;
  for (const field of ['data', 'binaryData', 'stringData']) {
    const bytesPerCharacter = field === 'binaryData' || (field === 'data' && kind === 'Secret') ? 0.72 : 1;
    entriesAt(object, field).forEach((value, key) => {
      size += (textAt(value)?.length ?? 0) * bytesPerCharacter;
      if (dataKey(key)) {
        const summary = `The key ${JSON.stringify(key)} is not allowed, so the whole ${kind} is refused.`;
        check.text(value, `data[${key}]`, key, dataKey, {
          summary,
          remedy: 'Use only letters, digits, -, _ and . in a key.',
        });
      }
      if (field === 'data' && binary.has(key)) {
        check.fail(value, `data[${key}]`, `Invalid value: "${key}": duplicate of key present in binaryData`);
      }
    });
  }
  if (size > MOST_DATA_BYTES) check.fail(object, 'data', `Too long: may not be more than ${MOST_DATA_BYTES} bytes`);
  else if (size > MOST_ANNOTATION_BYTES) {
    check.findings.push(
      tooLargeToApply({
        at: headOriginOf(at(object, 'metadata', 'name')),
        severity: check.settings.complete ? 'error' : 'info',
        summary: `kubectl apply keeps a copy of this ${kind} in an annotation, and it is past the 256 KiB that those may take.`,
        remedy: 'Use kubectl apply --server-side, or kubectl create.',
        realError: `metadata.annotations: Too long: may not be more than ${MOST_ANNOTATION_BYTES} bytes`,
      }),
    );
  }
  for (const choices of KEYS_BY_SECRET_TYPE.get(textAt(object, 'type') ?? '') ?? []) {
    const isGiven = choices.some((key) => at(object, 'data', key) ?? at(object, 'stringData', key));
    if (!isGiven) check.required(at(object, 'type'), `data[${choices[0]}]`);
  }
}
