import { stripNewline } from '../fixes/strip-newline.ts';
import type { ContainerContext } from '../kubelet/context.ts';
import { isSecret } from '../kubelet/secrecy.ts';
import type { Definition } from '../model/definition.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { headOriginOf } from '../model/origin.ts';
import { valueText } from '../model/value.ts';

const trailingNewline = defineRule(
  'trailing-newline',
  'warning',
  'A one-line value ends in a newline. Only a note where it is no secret.',
  'Encode the value with `printf` or `echo -n`, or save its file without a last line break.',
);
const unexpanded = defineRule(
  'reference-in-data',
  'warning',
  'A `$(VAR)` stands in a ConfigMap or Secret, whose values are never expanded.',
  'Move the variable to `env`, below what it refers to.',
);
const pathReplaced = defineRule(
  'path-replaced',
  'warning',
  'The pod replaces the image’s `PATH`. Only a note where the usual folders stay.',
  'Write out every folder, or extend `PATH` in the entrypoint. `$(PATH)` does not see the image’s value.',
);
const unusable = defineRule(
  'unusable-value',
  'warning',
  'A value has a NUL byte or is too long for a Linux process.',
  'Mount the value as a file.',
);

/** MAX_ARG_STRLEN: what Linux allows one `NAME=value`. */
const LONGEST_VARIABLE = 128 * 1024;

type Check = (name: string, text: string, definition: Definition, context: ContainerContext) => Finding | undefined;

const newline: Check = (name, text, definition) => {
  if (!definition.node || text.indexOf('\n') !== text.length - 1 || text.length < 2) return undefined;
  // A newline that a reference brought in is reported where it is written.
  if (definition.steps && !definition.node.text.endsWith('\n')) return undefined;
  const isEchoed = definition.isEncoded && !definition.node.writer;
  return trailingNewline({
    at: headOriginOf(definition.node),
    severity: isSecret(name, definition) ? undefined : 'info',
    summary: `${name} ends in a newline, which the process gets as part of the value.`,
    remedy: isEchoed
      ? 'Encode it with `echo -n` or `printf`.'
      : definition.node.style === 'block' && !definition.node.writer
        ? 'Write |- for the block.'
        : 'Take the newline out.',
    variable: name,
    fixes: [stripNewline(definition.node, definition.isEncoded === true, text)],
  });
};

const referenceInData: Check = (name, text, definition, context) => {
  if (!definition.holder || definition.steps || !text.includes('$(')) return undefined;
  const names = Array.from(text.matchAll(/\$\(([A-Za-z_]\w*)\)/g), ([, inner = '']) => inner);
  const defined = names.find((inner) => context.defined.current(inner) ?? context.links.byName.get(inner));
  const inner = defined ?? names.find((each) => /^[A-Z][A-Z0-9_]+$/.test(each));
  if (!inner || (!defined && isSecret(name, definition))) return undefined;
  return unexpanded({
    at: headOriginOf(definition.node),
    severity: defined && !text.trimEnd().includes('\n') ? undefined : 'info',
    summary: `${name} keeps ${isSecret(name, definition) ? 'a $(…)' : `$(${inner})`} as written: values from ConfigMaps and Secrets are never expanded.`,
    remedy: `Move ${name} to env, below what it refers to.`,
    variable: name,
  });
};

const path: Check = (name, text, definition, { isWindows }) => {
  if (name !== 'PATH' || definition.column.layer.layer !== definition.column.tier) return undefined;
  const folders = text.split(':');
  const hasUsualFolders = isWindows
    ? /\\system32\b/i.test(text)
    : folders.includes('/usr/bin') && folders.includes('/bin');
  const isComplete = hasUsualFolders && !/\$[({]?PATH\b/.test(text);
  return pathReplaced({
    at: definition.origin,
    severity: isComplete ? 'info' : undefined,
    summary:
      'This replaces the image’s PATH whole, and $(PATH) cannot read the image’s value. The container’s command may not be found.',
    remedy: 'Write out every folder, or extend PATH in the entrypoint.',
    variable: name,
  });
};

const tooMuch: Check = (name, text, { origin }, { isWindows }) => {
  const isTooLong = !isWindows && name.length + text.length + 2 > LONGEST_VARIABLE;
  if (!isTooLong && !text.includes('\0')) return undefined;
  const fault = isTooLong
    ? 'is longer than the 128 KiB that Linux allows one variable'
    : 'has a NUL byte, which no process can receive';
  return unusable({
    at: origin,
    summary: `${name} ${fault}, so the runtime will fail to start it.`,
    remedy: 'Mount it as a file.',
    variable: name,
  });
};

/** Final values that will surprise the process. */
export function valueFindings(context: ContainerContext, winners: ReadonlyMap<string, Definition>): Finding[] {
  const findings: Finding[] = [];
  const add = (finding: Finding | undefined): void => {
    if (finding) findings.push(finding);
  };
  winners.forEach((definition, name) => {
    const text = valueText(definition.value);
    add(newline(name, text, definition, context));
    add(referenceInData(name, text, definition, context));
    add(path(name, text, definition, context));
    add(tooMuch(name, text, definition, context));
  });
  return findings;
}
