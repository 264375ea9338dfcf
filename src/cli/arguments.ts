import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { closest, distance } from 'fastest-levenshtein';
import type { Configured } from './config/index.ts';
import {
  CHART_FLAGS,
  CLUSTER_FLAGS,
  COMMANDS,
  CONFIG_FLAGS,
  type Command,
  type CommandName,
  FLAGS,
  type Flag,
  type Flags,
  SETTING_FLAGS,
  synopsisOf,
  UsageError,
} from './usage.ts';

export interface Invocation {
  /** The command's NAME, KEY or ENV_FILE. */
  readonly subject: string;
  readonly paths: readonly string[];
  /** For a command that takes them, the words before any `--`. */
  readonly revisions: readonly string[];
  /** For `run`, the words after `--`. */
  readonly command?: readonly string[];
  readonly hasDashes: boolean;
  readonly flags: Flags;
  readonly format?: string;
  /** The config file, whose settings are among `flags`. */
  readonly config?: Configured;
  /** Tells the absolute paths at which no build is looked for. */
  readonly isIgnored?: (path: string) => boolean;
}

const OPTIONS = Object.fromEntries(
  Object.entries<Flag>(FLAGS).map(([name, { value, short, multiple = false }]) => [
    name,
    { type: value ? ('string' as const) : ('boolean' as const), multiple, ...(short && { short }) },
  ]),
);

/** ` Did you mean X?`, where one of the words is close. */
export function suggestion(word: string, words: readonly string[], prefix = ''): string {
  const nearest = words.length > 0 ? closest(word, words) : undefined;
  return nearest && distance(word, nearest) <= Math.min(3, word.length / 2) ? ` Did you mean ${prefix}${nearest}?` : '';
}

/** Spells out two of helm's flags that may or may not have a value. `--version` alone asks for whyenv's. */
function spelledOut(args: readonly string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.map((arg, index) => {
    const next = args[index + 1] ?? '';
    if (index >= end) return arg;
    if (arg === '--server-side' && !/^(?:true|false|auto)$/.test(next)) return '--server-side=true';
    const isCharts = arg.startsWith('--version=') || (arg === '--version' && /^(?:[v~^<>= ]*\d|\*$)/.test(next));
    return isCharts ? `--chart-${arg.slice(2)}` : arg;
  });
}

export function parseFlags(given: readonly string[]): { flags: Flags; words: string[]; afterDashes?: number } {
  const args = spelledOut(given);
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option' || Object.hasOwn(FLAGS, token.name)) continue;
    throw new UsageError(`There is no flag ${token.rawName}.${suggestion(token.name, Object.keys(FLAGS), '--')}`);
  }
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const dashes = tokens.find(({ kind }) => kind === 'option-terminator');
    return { flags: values as Flags, words: positionals, afterDashes: dashes && args.length - dashes.index - 1 };
  } catch (error) {
    throw new UsageError((error as Error).message.split('\n')[0]);
  }
}

export function commandNamed(word: string): CommandName {
  if (Object.hasOwn(COMMANDS, word)) return word as CommandName;
  const hint =
    word === '-' || existsSync(word)
      ? ` Did you mean whyenv resolve ${word}?`
      : suggestion(word, Object.keys(COMMANDS));
  throw new UsageError(`There is no command ${word}.${hint || ' whyenv --help lists them.'}`);
}

function formatOf({ formats }: Command, { format, json, compact, sarif }: Flags): string | undefined {
  const wanted = [format, json && 'json', compact && 'compact', sarif && 'sarif'].filter(
    (each) => typeof each === 'string',
  );
  // The compact form is JSON too.
  const [asked, other] = new Set(wanted.filter((each) => each !== 'json' || !wanted.includes('compact')));
  if (other) throw new UsageError(`The output cannot be both ${asked} and ${other}.`);
  if (asked !== undefined && !formats?.includes(asked))
    throw new UsageError(`--format must be one of ${formats?.join(', ')}.`);
  return asked ?? formats?.[0];
}

/** `afterDashes` counts the words that follow `--`, where there is one. */
export function checkUse(name: CommandName, words: readonly string[], flags: Flags, afterDashes?: number): Invocation {
  const command: Command = COMMANDS[name];
  const allowed: readonly string[] = [
    ...command.flags,
    ...(command.reads ? Object.keys({ ...SETTING_FLAGS, ...CHART_FLAGS, ...CONFIG_FLAGS, ...CLUSTER_FLAGS }) : []),
  ];
  const stray = Object.keys(flags).find((flag) => !allowed.includes(flag));
  if (stray) throw new UsageError(`whyenv ${name} takes no --${stray}. whyenv ${name} --help lists what it takes.`);
  const forCluster = Object.keys(flags).find((flag) => Object.hasOwn(CLUSTER_FLAGS, flag));
  if (forCluster && !flags['from-cluster']) throw new UsageError(`--${forCluster} goes with --from-cluster.`);
  const common = { flags, hasDashes: afterDashes !== undefined };
  const end = words.length - (afterDashes ?? 0);
  if (command.takesCommand) {
    if ((end <= 0 && flags.build === undefined && !flags['from-cluster']) || !afterDashes)
      throw new UsageError(`Usage: ${synopsisOf(name)}`);
    return { ...common, subject: '', revisions: [], paths: words.slice(0, end), command: words.slice(end) };
  }
  if (command.takesRevisions) {
    return {
      ...common,
      subject: '',
      revisions: words.slice(0, end),
      paths: words.slice(end),
      format: formatOf(command, flags),
    };
  }
  const [subject = '', ...paths] = command.subject ? words : ['', ...words];
  const hasInput = paths.length > 0 || flags.build !== undefined;
  if (flags.values && !hasInput)
    throw new UsageError('-f names a chart’s values file. Give the chart, or manifests, as paths without a flag.');
  if (command.reads !== (hasInput || flags['from-cluster'] === true) || (command.subject && !subject)) {
    throw new UsageError(`Usage: ${synopsisOf(name)}${command.reads ? ' (a PATH of - reads standard input)' : ''}`);
  }
  return { ...common, subject, paths, revisions: [], format: formatOf(command, flags) };
}
