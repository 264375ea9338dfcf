import type { WordAt } from '../kubelet/run-container.ts';
import { isSecret } from '../kubelet/secrecy.ts';
import type { Definition } from '../model/definition.ts';
import { at, type Node, type Scalar, textOf } from '../model/node.ts';
import type { ExpansionStep } from '../report.ts';

/** A text with a `$` that the kubelet expands: a value in `env`, or an item of `command` or `args`. */
export interface Text {
  readonly node: Scalar;
  readonly steps: readonly ExpansionStep[];
  /** The variable's name, `command` or `args`. */
  readonly subject: string;
  /** Both are set for a value in `env`. */
  readonly variable?: string;
  readonly entry?: Node;
  /** True where a shell runs the text, and so has its own use for a `$`. */
  readonly isScript: boolean;
  /** No finding may quote a part of such a text. */
  readonly isSecret: boolean;
}

const SHELL = /(?:^|\/)(?:(?:ba|z|da|a|k)?sh|pwsh|powershell)(?:\.exe)?$/;
const RUNS_TEXT = /^-(?:[a-z]*c[a-z]*|Command)$/;
/** A whole script, or JSON with a setting such as Postgres's `archive_command`. */
const HOLDS_SCRIPT = /^#!|_command":/;

/** True for the `value` of an `env` entry, which may be a key that an operator copied out of a ConfigMap. */
const isLiteral = ({ entry, node }: Definition): boolean => at(entry, 'value') === node;

/** The position from which words are a script. With `-c` at the head of `args`, the image's entrypoint is a shell. */
export function scriptStart(texts: readonly string[], areArgs = false): number {
  const shell = texts.findIndex((text) => SHELL.test(text));
  const flag = texts.findIndex((text, index) => index > shell && RUNS_TEXT.test(text));
  if (shell >= 0) return flag < 0 ? texts.length : flag;
  return areArgs && /^-[eux]*c[eux]*$/.test(texts[0] ?? '') ? 0 : texts.length;
}

/** The last step for each name. */
export const distinctSteps = ({ steps }: Text): readonly ExpansionStep[] =>
  steps.length < 2 ? steps : [...new Map(steps.map((step) => [step.name, step])).values()];

export function textsOf(winners: ReadonlyMap<string, Definition>, words: readonly WordAt[]): Text[] {
  const texts: Text[] = [];
  const start = scriptStart(
    words.map(({ node }) => textOf(node)),
    words[0]?.word.field === 'args',
  );
  const scripts = new Set(words.slice(start + 1).map(({ node }) => textOf(node).trim()));
  winners.forEach((definition, variable) => {
    const { node, entry } = definition;
    if (!node || !entry || !textOf(node).includes('$') || !isLiteral(definition)) return;
    const { steps = [] } = definition;
    const isScript = HOLDS_SCRIPT.test(textOf(node)) || (scripts.size > 0 && scripts.has(`$(${variable})`));
    texts.push({
      node,
      steps,
      subject: variable,
      variable,
      entry,
      isScript,
      isSecret: isSecret(variable, definition.secret ? { ...definition, secret: node.secret } : definition) === true,
    });
  });
  for (const [index, { node, word }] of words.entries()) {
    if (!textOf(node).includes('$')) continue;
    texts.push({
      node,
      steps: word.steps,
      subject: word.field,
      isScript: index > start,
      isSecret: node.secret === true,
    });
  }
  return texts;
}
