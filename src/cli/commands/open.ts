import type { Invocation } from '../arguments.ts';
import { firstToShow } from '../input/first-to-show.ts';
import { readInput } from '../input/index.ts';
import type { Outcome } from '../output/terminal.ts';
import { portsOf, serve } from '../server.ts';
import { onlyContainer, openSession } from '../session.ts';

export async function run(invocation: Invocation): Promise<Outcome> {
  const { flags } = invocation;
  const ports = portsOf(flags);
  // The app resolves the input itself, so that is done here only to find a container's id.
  const session = flags.container === undefined ? undefined : await openSession(invocation);
  const { scenario } = session?.input ?? (await readInput(invocation));
  const view = {
    file: firstToShow(scenario),
    ...scenario.view,
    ...(session && { container: onlyContainer(session).id }),
  };
  return serve(ports, !flags['no-open'], JSON.stringify({ ...scenario, view }));
}
