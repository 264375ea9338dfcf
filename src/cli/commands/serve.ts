import type { Invocation } from '../arguments.ts';
import type { Outcome } from '../output/terminal.ts';
import { portsOf, serve } from '../server.ts';

export const run = async ({ flags }: Invocation): Promise<Outcome> =>
  serve(portsOf(flags), process.stdout.isTTY && !flags['no-open']);
