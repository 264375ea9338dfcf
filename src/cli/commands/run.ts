import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { getSystemErrorMap } from 'node:util';
import { listed } from '../../engine/model/prose.ts';
import type { Container, Row } from '../../engine/report.ts';
import { withoutNames } from '../../engine/secrecy/masked.ts';
import { portableRows } from '../../scenario/export/table.ts';
import type { Invocation } from '../arguments.ts';
import { caveatLines } from '../output/caveats.ts';
import { withoutContainers } from '../output/printable.ts';
import { type Outcome, printErrors, tell } from '../output/terminal.ts';
import { onlyContainer, openSession, type Session } from '../session.ts';

/** An image's own are about its file system, not this one. */
const LOCAL_NAMES = ['PATH', 'HOME'];
/** A terminal sends these two to the command as well. The others reach whyenv alone, and are passed on. */
const FROM_TERMINAL = ['SIGINT', 'SIGQUIT'] as const;
const PASSED_ON = ['SIGTERM', 'SIGHUP'] as const;

const isPassable = ({ name, value }: Row): boolean =>
  typeof value === 'string' && !name.includes('=') && !`${name}${value}`.includes('\0');

/** Says on standard error all that keeps the command's environment from being the container's. */
function tellDoubts({ input }: Session, container: Container, left: readonly Row[]): void {
  const { status, caveats = [], secretNames } = container;
  const tellOf = (rows: readonly Row[], fate: string): void => {
    const names = withoutNames(
      rows.map(({ name }) => name),
      secretNames,
    );
    if (names.length > 0) tell(`Not known, so ${fate}: ${listed(names, Number.POSITIVE_INFINITY)}.`);
  };
  const isInShell = ({ name }: Row): boolean => Object.hasOwn(process.env, name);
  tellOf(
    left.filter((row) => !isInShell(row)),
    'not set',
  );
  tellOf(left.filter(isInShell), 'taken from your shell');
  if (status !== 'starts')
    tell(`The container is ${status}. These are the variables that it would get once that is mended.`);
  if (input.scenario.redacted) tell('The scenario is redacted, so its secrets are placeholders.');
  printErrors(caveatLines(input, caveats));
}

/** Gives the exit code that a shell would. */
async function runCommand([program = '', ...args]: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  try {
    const child = spawn(program, args, { env, stdio: 'inherit' });
    for (const signal of FROM_TERMINAL) process.on(signal, () => process.stderr.isTTY || child.kill(signal));
    for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    const { code, errno = 0, message } = error as NodeJS.ErrnoException;
    tell(`Cannot run ${program}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`);
    return code === 'ENOENT' ? 127 : 126;
  }
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const session = await openSession(invocation);
  if (session.containers.length + session.releases.length === 0)
    return { lines: [], errors: withoutContainers(session).lines, failed: true };
  const container = onlyContainer(session);
  const rows = portableRows(container).filter(
    ({ name, winner }) => winner.layer !== 'image' || !LOCAL_NAMES.includes(name),
  );
  tellDoubts(
    session,
    container,
    rows.filter((row) => !isPassable(row)),
  );
  const own = Object.fromEntries(rows.filter(isPassable).map(({ name, value }) => [name, value as string]));
  return { lines: [], exitCode: await runCommand(invocation.command ?? [], { ...process.env, ...own }) };
}
