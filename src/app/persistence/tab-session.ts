import { type Keep, newId, type Visit } from '../navigation/visit.ts';

/** What a tab knows of a visit that it has saved or opened. It holds none of the reader's text. */
export interface VisitNote {
  readonly origin: Visit['origin'];
  readonly keep: Keep;
  /** The lasting record, as this tab last read or wrote it. */
  readonly record?: { readonly id: string; readonly savedAt: number };
  /** True where the tab's copy has edits that the record lacks. */
  readonly isAhead?: boolean;
  /** How many secret values the record lacks. */
  readonly withheld?: number;
}

/** Lives in `sessionStorage`, and so for as long as the tab. */
export interface TabSession {
  readonly id: string;
  /** Encrypts the tab's copies. In hex. */
  readonly key: string;
  /** True while a page has the session. A new page that finds it so is in a duplicate of that page's tab. */
  readonly inUse: boolean;
  /** The visit of the reader's own work that was last saved. */
  readonly lastOwn?: string;
  readonly visits: Readonly<Record<string, VisitNote>>;
}

// Released versions have written under this name, so it is fixed.
const NAME = 'whyenv:tab';

/** Undefined before the tab's first save, and where storage is blocked. */
export function readSession(): TabSession | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(NAME) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

const newKey = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) => byte.toString(16).padStart(2, '0')).join('');

/** Begins the session if need be. Throws where storage is blocked. */
export function updateSession(patch: Partial<TabSession> = {}): TabSession {
  const session = { ...(readSession() ?? { id: newId(), key: newKey(), inUse: true, visits: {} }), ...patch };
  sessionStorage.setItem(NAME, JSON.stringify(session));
  return session;
}

export const noteOn = (visitId: string): VisitNote | undefined => readSession()?.visits[visitId];

export function noteVisit({ id, origin, keep }: Visit, patch: Partial<VisitNote>): void {
  const visits = readSession()?.visits;
  updateSession({
    visits: { ...visits, [id]: { ...visits?.[id], origin, keep, ...patch } },
    ...(origin === 'own' && { lastOwn: id }),
  });
}

export function dropNotes(visitIds: readonly string[]): void {
  const visits = Object.entries(readSession()?.visits ?? {});
  if (visits.length > 0) updateSession({ visits: Object.fromEntries(visits.filter(([id]) => !visitIds.includes(id))) });
}
