import { createServer } from 'node:http';
import sirv from 'sirv';

/** Serves a built site on loopback as a plain static host would, from the path of `address`. */
export function serve(folder, address) {
  const { pathname: base, port } = new URL(address);
  const files = sirv(folder, { dev: true });
  return createServer((request, response) => {
    if (!request.url.startsWith(base)) return response.writeHead(404).end();
    request.url = request.url.slice(base.length - 1);
    files(request, response);
  }).listen(Number(port), '127.0.0.1');
}

if (process.argv[1] === import.meta.filename) serve(process.argv[2], process.argv[3]);
