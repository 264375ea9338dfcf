import { checkUse, commandNamed, type Invocation, parseFlags } from './arguments.ts';
import { help, version } from './help.ts';
import { beginCommand } from './input/once.ts';
import { type Outcome, print, printErrors, tell } from './output/terminal.ts';
import { COMMANDS, type CommandName, UsageError } from './usage.ts';

/** Each is loaded when it is asked for, so that help and serving do not wait for the engine. */
const RUNNERS: Record<CommandName, () => Promise<{ run(invocation: Invocation): Promise<Outcome> }>> = {
  serve: () => import('./commands/serve.ts'),
  open: () => import('./commands/open.ts'),
  link: () => import('./commands/link.ts'),
  resolve: () => import('./commands/resolve.ts'),
  explain: () => import('./commands/explain.ts'),
  reach: () => import('./commands/reach.ts'),
  run: () => import('./commands/run.ts'),
  check: () => import('./commands/check.ts'),
  diff: () => import('./commands/diff.ts'),
  'check-pod': () => import('./commands/check-pod.ts'),
};

async function run(args: string[]): Promise<Outcome> {
  const { flags, words, afterDashes } = parseFlags(args);
  if (flags.version) return { lines: [version()] };
  const [first, ...rest] = words[0] === 'help' ? words.slice(1) : words;
  const name = first === undefined ? undefined : commandNamed(first);
  if (flags.help || words[0] === 'help') return { lines: help(name) };
  const invocation = checkUse(name ?? 'serve', rest, flags, afterDashes);
  const command = await (name === 'diff' && flags['from-cluster']
    ? import('./commands/drift.ts')
    : RUNNERS[name ?? 'serve']());
  if (!COMMANDS[name ?? 'serve'].reads) return command.run(invocation);
  const { withConfig } = await import('./config/index.ts');
  return command.run(withConfig(invocation));
}

/** Runs a command, prints what it has to say, and gives its exit code. */
export async function runCommandLine(args: string[]): Promise<number> {
  beginCommand();
  try {
    const { lines, errors = [], failed, exitCode } = await run(args);
    printErrors(errors);
    await print(lines);
    return exitCode ?? (failed ? 1 : 0);
  } catch (error) {
    if (error instanceof UsageError) tell(error.message);
    else for (const line of String((error as Error).stack ?? error).split('\n')) tell(line);
    return 2;
  }
}
