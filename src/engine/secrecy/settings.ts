import { HELM_ARGS } from '../model/helm-summary.ts';
import { originIn } from '../model/origin.ts';
import { BUILD_ENV, type SecretRange } from '../model/secrecy.ts';
import type { Settings } from '../scenario.ts';
import { commandHits } from './commands.ts';
import type { ScanOptions } from './documents.ts';
import { rangesOf } from './files.ts';
import { distinct, guessed, type Hit, hitIn, moved, namedHits } from './hit.ts';
import { inlineHits } from './inline.ts';

/** A key of `--set`, and its value up to the next key. A list in braces has commas of its own. */
const ASSIGNMENT = /(?:^(?:--set[\w-]*=)?|,)((?:\\.|[^=,\\])+)=(\{[^}]*\}|(?:\\.|[^,\\]|,(?![^=,]+=))*)/dg;

/** A setting's text is one line, whatever it holds. */
const sourceOf = (file: string, text: string, index: number): { file: string; text: string; firstLine: number } => ({
  file,
  text: text.replaceAll('\n', ' '),
  firstLine: index + 1,
});

function helmArgRanges(args: readonly string[], { more }: ScanOptions): SecretRange[] {
  const inCommand = commandHits(args);
  const setFlag = (index: number): string | undefined =>
    /^--set[\w-]*(?==)/.exec(args[index] ?? '')?.[0] ?? /^--set[\w-]*$/.exec(args[index - 1] ?? '')?.[0];
  // `env[0].name=DB_PASSWORD` names the value of `env[0].value`.
  const names = new Map(
    Array.from(args.join().matchAll(/(?<![^\s,=])([^\s,=]+)\.name=([\w.-]+)/g), ([, path, name]) => [
      `${path}.value`,
      name,
    ]),
  );
  return args.flatMap((arg, index) => {
    const source = sourceOf(HELM_ARGS, arg, index);
    const flag = setFlag(index);
    const hits: Hit[] = [...(inCommand.get(index) ?? []), ...(flag && flag !== '--set-json' ? [] : inlineHits(arg))];
    const pattern = flag === '--set-literal' ? /^(?:--set-literal=)?([^=]+)=(.*)/dgs : ASSIGNMENT;
    for (const { 1: path = '', indices } of flag && flag !== '--set-file' ? arg.matchAll(pattern) : []) {
      const [keyStart = 0] = indices?.[1] ?? [];
      const [from = 0, to = 0] = indices?.[2] ?? [];
      const name = names.get(path) ?? path.replace(/\.value$|\[\d+\]$/, '').replace(/^.*(?<!\\)\./, '');
      // Braces make a list, and quotes a JSON string; both have to stay.
      const inner =
        flag === '--set-literal'
          ? /^.+/gs
          : flag === '--set-json'
            ? /(?<=(?:^|[:,[]) *")(?:[^"\\]|\\.)+(?=" *(?:$|[,\]}]))/g
            : arg[from] === '{'
              ? /[^{},]+/g
              : /^.+/gs;
      for (const { 0: text, index: offset } of arg.slice(from, to).matchAll(inner)) {
        if (/^(?:true|false|null)$/.test(text)) continue;
        const further = more?.({ name, text, isValue: true }, originIn(source, keyStart, to)) ?? [];
        hits.push(...moved([...namedHits(name, text), ...inlineHits(text), ...further], from + offset));
      }
    }
    return rangesOf(source, distinct(hits));
  });
}

/** The secrets in `helmArgs`, and all values of `buildEnv`, which is a person's own shell. */
export function settingRanges({ helmArgs = [], buildEnv = {} }: Settings, options: ScanOptions): SecretRange[] {
  const shell = Object.entries(buildEnv).flatMap(([name, value], index) =>
    rangesOf(sourceOf(BUILD_ENV, value, index), hitIn(value, guessed('a variable of the shell that builds', name))),
  );
  return [...helmArgRanges(helmArgs, options), ...shell];
}
