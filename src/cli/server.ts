import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import open from 'open';
import sirv from 'sirv';
import { type Outcome, tell } from './output/terminal.ts';
import { DEFAULT_PORT, type Flags, UsageError } from './usage.ts';

const SITE = fileURLToPath(new URL('../../dist', import.meta.url));
const PORTS_TO_TRY = 20;
/** A page of another site can reach loopback under a name of its own, which the Host header gives away. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost)(?::\d+)?$/;

export function portsOf({ port }: Flags): number[] {
  if (port === undefined) return Array.from({ length: PORTS_TO_TRY }, (_, index) => DEFAULT_PORT + index);
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535)
    throw new UsageError(`--port takes a number up to 65535, not "${port}".`);
  return [Number(port)];
}

async function listen(server: Server, ports: readonly number[]): Promise<number> {
  for (const port of ports) {
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      return (server.address() as AddressInfo).port;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== 'EADDRINUSE') throw new UsageError(`Cannot listen on port ${port}: ${message}`);
    }
  }
  const taken = ports.length > 1 ? `Ports ${ports[0]} to ${ports.at(-1)} are` : `Port ${ports[0]} is`;
  throw new UsageError(`${taken} in use. Choose another with --port.`);
}

/**
 * Serves the built app until the process is ended. A scenario is served at a path that cannot be guessed, and not
 * put in the address, which would leave its secrets in the browser's history and in the list of processes.
 */
export async function serve(ports: readonly number[], startsBrowser: boolean, scenarioJson?: string): Promise<Outcome> {
  if (!existsSync(join(SITE, 'index.html')))
    throw new UsageError('The app is not built. Run npm run build in whyenv’s folder.');
  const token = randomUUID();
  const site = sirv(SITE, { etag: true });
  const server = createServer((request, response) => {
    response.setHeader('X-Content-Type-Options', 'nosniff');
    if (!LOOPBACK_HOST.test(request.headers.host ?? ''))
      response.writeHead(403).end('whyenv answers only as 127.0.0.1 or localhost.\n');
    else if (scenarioJson !== undefined && request.url === `/open/${token}`) {
      response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' }).end(scenarioJson);
    } else site(request, response);
  });
  const address = `http://127.0.0.1:${await listen(server, ports)}/${scenarioJson === undefined ? '' : `#open=${token}`}`;
  tell('Serving the app on this machine only. Press Ctrl+C to stop.');
  if (startsBrowser) {
    const complain = (): void => tell('No browser could be started. Open the address yourself.');
    open(address).then((browser) => browser.on('error', complain), complain);
  }
  return { lines: [address] };
}
