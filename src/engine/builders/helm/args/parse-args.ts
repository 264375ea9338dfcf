import { HELM_ARGS } from '../../../model/helm-summary.ts';
import type { Scalar } from '../../../model/node.ts';
import type { SetFlag } from '../../chart-renderer.ts';
import { SET_FLAGS, SHORT_FLAGS, SWITCHES, VALUE_FLAGS } from './flags.ts';

/** A piece of one of the arguments. */
export interface Argument {
  readonly text: string;
  /** The position of the argument that holds it, from 0, and where it begins in there. */
  readonly index: number;
  readonly offset: number;
}

/** Its `text` is the flag's value, or `true` for a switch that has none. */
export interface Flag extends Argument {
  /** In its long form: `--values`. */
  readonly name: string;
}

/** Why Helm refuses the line. It quotes no value. */
export interface ArgumentProblem {
  readonly index: number;
  readonly realError: string;
  /** For a flag that Helm does not have. */
  readonly unknownFlag?: string;
}

export interface HelmArgs {
  readonly command: 'template' | 'install' | 'upgrade';
  readonly name?: Argument;
  readonly chart?: Argument;
  /** Left to right. One `-f a.yaml,b.yaml` gives two. */
  readonly valuesFiles: readonly Argument[];
  /** In the order in which Helm applies them: by kind, and then left to right. */
  readonly sets: readonly (Flag & { readonly name: SetFlag })[];
  /** All flags, left to right. */
  readonly flags: readonly Flag[];
  readonly problems: readonly ArgumentProblem[];
}

interface Words {
  readonly positionals: Argument[];
  readonly flags: Flag[];
  readonly problems: ArgumentProblem[];
}

function readWords(args: readonly string[]): Words {
  const words: Words = { positionals: [], flags: [], problems: [] };
  let index = 0;
  /** `offset` is where a value begins that is joined to the flag. */
  const take = (name: string, offset: number | undefined): void => {
    const [arg = '', next] = [args[index], args[index + 1]];
    // `helm upgrade` alone takes this flag's value as a word of its own.
    const takesNext = VALUE_FLAGS.has(name) || (name === '--server-side' && /^(?:true|false|auto)$/.test(next ?? ''));
    if (offset !== undefined) words.flags.push({ name, text: arg.slice(offset), index, offset });
    else if (!takesNext) words.flags.push({ name, text: 'true', index, offset: 0 });
    else if (next === undefined) words.problems.push({ index, realError: `flag needs an argument: ${name}` });
    else words.flags.push({ name, text: next, index: ++index, offset: 0 });
  };
  const takeShort = (arg: string): void => {
    for (let at = 1; at < arg.length; at += 1) {
      const name = SHORT_FLAGS.get(arg[at] ?? '');
      if (!name) {
        words.problems.push({ index, realError: `unknown shorthand flag: '${arg[at]}'`, unknownFlag: `-${arg[at]}` });
        return;
      }
      const isJoined = arg[at + 1] === '=' || (VALUE_FLAGS.has(name) && at + 1 < arg.length);
      take(name, isJoined ? at + (arg[at + 1] === '=' ? 2 : 1) : undefined);
      if (isJoined) return;
    }
  };
  for (let areFlagsOver = false; index < args.length; index += 1) {
    const text = args[index] ?? '';
    const [name = ''] = text.split('=', 1);
    if (areFlagsOver || !/^-./.test(text)) words.positionals.push({ text, index, offset: 0 });
    else if (text === '--') areFlagsOver = true;
    else if (!text.startsWith('--')) takeShort(text);
    else if (VALUE_FLAGS.has(name) || SWITCHES.has(name)) take(name, name === text ? undefined : name.length + 1);
    else words.problems.push({ index, realError: `unknown flag: ${name}`, unknownFlag: name });
  }
  return words;
}

/** The items of a flag that takes a list with commas. */
export const itemsOf = (flags: readonly Flag[], name: string): Argument[] =>
  flags
    .filter((flag) => flag.name === name)
    .flatMap(({ text, index, offset }) =>
      Array.from(text.matchAll(/"([^"]*)"|[^,]+/g), (item) => ({
        text: item[1] ?? item[0],
        index,
        offset: offset + item.index + Number(item[1] !== undefined),
      })),
    );

/** Of a flag that is given twice, the last one counts. */
export const lastFlag = ({ flags }: Pick<HelmArgs, 'flags'>, name: string): Flag | undefined =>
  flags.findLast((flag) => flag.name === name);

export const isOn = (args: Pick<HelmArgs, 'flags'>, name: string): boolean =>
  /^(?:1|t|true)$/i.test(lastFlag(args, name)?.text ?? '');

/** Reads what follows `helm template`, or a whole `template`, `install` or `upgrade` line with or without `helm`. */
export function parseHelmArgs(args: readonly string[]): HelmArgs {
  const { positionals, flags, problems } = readWords(args);
  const isCommand = (word: Argument | undefined): boolean => /^(?:template|install|upgrade)$/.test(word?.text ?? '');
  const hasProgram = positionals.length > 2 && positionals[0]?.text === 'helm' && isCommand(positionals[1]);
  if (hasProgram) positionals.shift();
  const isNamedByFlag = isOn({ flags }, '--generate-name') || lastFlag({ flags }, '--name-template') !== undefined;
  // A release may itself be called `install`.
  const hasCommand =
    isCommand(positionals[0]) &&
    (hasProgram || positionals.length > 2 || isNamedByFlag || positionals[0]?.text === 'template');
  const command = hasCommand ? (positionals.shift()?.text as HelmArgs['command']) : 'template';
  const [name, chart] = positionals.length > 1 ? positionals : [undefined, positionals[0]];
  // The value of a flag that is not known has been taken for an argument.
  const extra = problems.length === 0 ? positionals[2] : undefined;
  if (extra) problems.push({ index: extra.index, realError: 'expected at most two arguments' });
  if (!chart) problems.push({ index: 0, realError: `"helm ${command}" requires at least 1 argument` });
  else if (!name && !isNamedByFlag && command !== 'template')
    problems.push({ index: chart.index, realError: 'must either provide a name or specify --generate-name' });
  const sets = SET_FLAGS.flatMap((kind) =>
    flags.filter((flag) => flag.name === kind).map((flag) => ({ ...flag, name: kind })),
  );
  return { command, name, chart, valuesFiles: itemsOf(flags, '--values'), sets, flags, problems };
}

/** A piece of an argument as a node. Each argument counts as one line of the file `helmArgs`. */
export function argumentNode(args: readonly string[], { text, index, offset }: Argument): Scalar {
  const source = { file: HELM_ARGS, text: (args[index] ?? '').replaceAll('\n', ' '), firstLine: index + 1 };
  return { type: 'scalar', source, start: offset, end: offset + text.length, value: text, text, style: 'plain' };
}
