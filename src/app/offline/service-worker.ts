// Built into sw.js by vite.config.ts, which puts the two constants in front.
declare const FILES: readonly string[];
declare const VERSION: string;

interface WorkerEvent {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

interface WorkerScope {
  readonly registration: { readonly scope: string };
  readonly clients: { claim(): Promise<void> };
  addEventListener(type: 'install' | 'activate' | 'fetch', listener: (event: WorkerEvent) => void): void;
}

const worker = globalThis as unknown as WorkerScope;
const { scope } = worker.registration;
// Sites on one origin share their caches, as all of an owner's GitHub Pages do.
const prefix = `whyenv ${scope} `;
const cacheName = prefix + VERSION;
const assets = new Set(FILES.map((file) => scope + file));

/** How long a slow network may take over the page before the stored one is shown. */
const PAGE_TIMEOUT_MS = 4000;

const stored = (address: string): Promise<Response | undefined> =>
  caches.match(address, { cacheName, ignoreVary: true });

/** The network comes first, so that a new release shows at once and another server on this port is not hidden. */
async function page(request: Request): Promise<Response> {
  const fresh = fetch(request);
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, PAGE_TIMEOUT_MS));
  return (await Promise.race([fresh.catch(() => undefined), timeout])) ?? (await stored(scope)) ?? fresh;
}

worker.addEventListener('install', (event) => {
  // Assets have their hash in their names, so only the page could be stale in the browser's own cache.
  const requests = [new Request(scope, { cache: 'no-cache' }), ...assets];
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});

// A new worker waits for the old one's tabs to close, so no open page loses the files that it loads on demand.
worker.addEventListener('activate', (event) => {
  const dropOlder = async (): Promise<void> => {
    for (const name of await caches.keys())
      if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
    await worker.clients.claim();
  };
  event.waitUntil(dropOlder());
});

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  const address = request.url.replace(/[?#].*/s, '');
  if (request.method !== 'GET') return;
  if (address === scope || address === `${scope}index.html`) event.respondWith(page(request));
  else if (assets.has(address)) event.respondWith(stored(address).then((response) => response ?? fetch(request)));
});
