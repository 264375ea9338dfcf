import { useEngine } from '../worker/client.ts';

/** The longest wait for a first table, which a page such as the gallery never has. */
const LATEST_MS = 5000;

/** Stores the whole site for use offline. It begins after the first table, so that it does not compete with it. */
export function storeSiteForOffline(): void {
  if (!import.meta.env.PROD || !('serviceWorker' in navigator)) return;
  const register = (): void => {
    clearTimeout(timer);
    unsubscribe();
    // Some private windows refuse. The site then needs the network, as on a first visit.
    navigator.serviceWorker.register('./sw.js').catch(() => undefined);
  };
  const timer = setTimeout(register, LATEST_MS);
  const unsubscribe = useEngine.subscribe(({ screen }) => screen && register());
}
