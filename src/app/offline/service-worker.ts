// Built into sw.js by vite.config.ts, which puts the two constants in front.
declare const FILES: readonly string[];
declare const VERSION: string;

interface WorkerEvent {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

interface WorkerScope {
  readonly registration: ServiceWorkerRegistration;
  readonly clients: { claim(): Promise<void>; matchAll(): Promise<readonly unknown[]> };
  skipWaiting(): Promise<void>;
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

/** A tab of an earlier release loads its parts on demand, and the server may no longer have them. */
async function asset(request: Request, address: string): Promise<Response> {
  return (await stored(address)) ?? (await caches.match(address, { ignoreVary: true })) ?? fetch(request);
}

/** Drops the files of earlier releases, if no tab is open that could need them. */
async function dropEarlier(): Promise<void> {
  const [tabs, names] = await Promise.all([worker.clients.matchAll(), caches.keys()]);
  if (tabs.length > 0 || worker.registration.installing || worker.registration.waiting) return;
  for (const name of names) if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
}

// A new release takes over at once. Otherwise a reload offline would bring back the earlier one, and that may not
// understand what the new one has saved.
worker.addEventListener('install', (event) => {
  // Assets have their hash in their names, so only the page could be stale in the browser's own cache.
  const requests = [new Request(scope, { cache: 'no-cache' }), ...assets];
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
  void worker.skipWaiting();
});

worker.addEventListener('activate', (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  const address = request.url.replace(/[?#].*/s, '');
  if (request.method !== 'GET') return;
  if (address === scope || address === `${scope}index.html`) {
    event.waitUntil(dropEarlier());
    event.respondWith(page(request));
  } else if (assets.has(address) || address.startsWith(`${scope}assets/`)) event.respondWith(asset(request, address));
});
