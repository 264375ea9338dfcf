import { ReleaseLine } from '../../model/release.ts';

const FROM_SOURCE = 'read from source, not recorded';

export const helmReleases = new ReleaseLine('helm', [
  { version: '4.2.0' },
  { version: '4.1.3' },
  { version: '4.1.1' },
  { version: '4.0.5' },
  { version: '3.21.0', note: FROM_SOURCE },
  { version: '3.20.0', note: FROM_SOURCE },
  { version: '3.19.0' },
  { version: '3.17.3' },
  { version: '3.16.4' },
  { version: '3.12.0', note: FROM_SOURCE },
  { version: '3.10.0', note: FROM_SOURCE },
  { version: '3.9.0' },
]);

/** Several stages turn on this one, so it has no single place. */
export const helm4 = helmReleases.change(
  '4.0.0',
  'Objects are installed with server-side apply, which refuses a name that env has twice. All documents of a values file count, --set-json takes a whole object, and a null that has no default is dropped again.',
);
