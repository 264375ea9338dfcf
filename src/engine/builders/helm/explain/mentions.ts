import { derived } from '../../../model/caches.ts';
import type { SourceText } from '../../../model/origin.ts';

/** How a template's text names keys, whether or not that text was run. */
export interface Mentions {
  /** For each name, the field in front of it: `image` for `.Values.image.tag`. Empty where that is not a field. */
  readonly owners: ReadonlyMap<string, ReadonlySet<string>>;
  /** The names that end a chain of fields outside a plain test, so that all below them may be read. */
  readonly passedOn: ReadonlySet<string>;
}

const CHAIN_OR_STRING = /"([^"\\\n]*)"|(?:\.[\p{L}_][\p{L}\p{N}_]*)+/gu;
const PLAIN_TEST = /^-?\s*(?:else\s+)?if\s/;
const PASSES_ON = /\b(?:include|tpl|to[A-Z]\w+|dig|index|get|hasKey|pluck)\b/;

function* actionsOf(text: string): Generator<string> {
  for (let start = text.indexOf('{{'); start >= 0; ) {
    const end = text.indexOf('}}', start);
    if (end < 0) return;
    if (!/^-?\s*\/\*/.test(text.slice(start + 2, start + 8))) yield text.slice(start + 2, end);
    start = text.indexOf('{{', end);
  }
}

export function mentionsIn(text: string): Mentions {
  const owners = new Map<string, Set<string>>();
  const passedOn = new Set<string>();
  const add = (name: string, owner: string): unknown =>
    owners.set(name, (owners.get(name) ?? new Set<string>()).add(owner));
  for (const action of actionsOf(text)) {
    const isTest = PLAIN_TEST.test(action) && !PASSES_ON.test(action);
    for (const [chain, string] of action.matchAll(CHAIN_OR_STRING)) {
      const fields = string === undefined ? chain.slice(1).split('.') : [string, ...string.split('.')];
      // Past a dict of arguments, as in `.imageRoot.tag`, the field in front tells nothing.
      const isFromValues = string === undefined && fields.includes('Values');
      for (const [index, name] of fields.entries()) add(name, isFromValues ? (fields[index - 1] ?? '') : '');
      if (!isTest) passedOn.add(fields.at(-1) ?? '');
    }
  }
  return { owners, passedOn };
}

const DEFINE = /(?=\{\{-?\s*define\s+")/;

/** What each named template of a file mentions. The text behind one counts as a part of it. */
export const mentionsOfDefines = derived(({ text }: SourceText): readonly (readonly [string, Mentions])[] =>
  text.split(DEFINE).flatMap((part) => {
    const name = /^\{\{-?\s*define\s+"([^"]+)"/.exec(part)?.[1];
    return name === undefined ? [] : [[name, mentionsIn(part)] as const];
  }),
);

export const mentionsOfFile = derived(({ text }: SourceText): Mentions => mentionsIn(text));
