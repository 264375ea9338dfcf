import { compareVersions } from 'compare-versions';
import { derived } from './caches.ts';

export type ReleaseSetting = 'kubernetes' | 'kustomize' | 'vcluster' | 'postgresOperator' | 'olm' | 'helm' | 'flux';

/** The chosen release of each system. A missing one means the default, which `complete` may have a say in. */
export type Releases = Readonly<Partial<Record<ReleaseSetting, string>>> & { readonly complete?: boolean };

/** What a missing setting means. */
export interface DefaultReleases {
  readonly newest?: string;
  /** Takes the place of `newest` under `complete`, whose answers are held to a recorded release. */
  readonly forComplete?: string;
}

export const defaultRelease = ({ newest, forComplete }: DefaultReleases, complete = false): string | undefined =>
  (complete && forComplete) || newest;

/** A behaviour that began in one release. */
export interface Boundary {
  readonly from: string;
  /** What holds from that release on, as a sentence. */
  readonly change: string;
}

export interface Change extends Boundary {
  /** True where the chosen release has this behaviour. */
  in(releases: Releases): boolean;
}

/** A release to offer in a picker. Any other number is accepted too. */
export interface OfferedRelease {
  readonly version: string;
  readonly note?: string;
}

/** One system's releases. Pickers, explanations and docs are made from its changes. */
export class ReleaseLine implements DefaultReleases {
  readonly setting: ReleaseSetting;
  /** Newest first, with at least one on each side of every boundary. */
  readonly offered: readonly OfferedRelease[];
  readonly newest: string;
  readonly forComplete: string | undefined;
  readonly #boundaries: Boundary[] = [];

  constructor(setting: ReleaseSetting, offered: readonly [OfferedRelease, ...OfferedRelease[]], forComplete?: string) {
    this.setting = setting;
    this.offered = offered;
    this.newest = offered[0].version;
    this.forComplete = forComplete;
  }

  /** Declares a change. Call it at the top of the module whose code depends on it. */
  change(from: string, change: string): Change {
    this.#boundaries.push({ from, change });
    const isInChosen = derived((releases: Releases) => isAtLeast(this.chosen(releases), from));
    return { from, change, in: isInChosen };
  }

  chosen(releases: Releases): string {
    return releases[this.setting] ?? defaultRelease(this, releases.complete) ?? this.newest;
  }

  /** Oldest first. */
  get boundaries(): Boundary[] {
    return this.#boundaries.toSorted((a, b) => compareVersions(a.from, b.from));
  }
}

export const isAtLeast = (release: string, boundary: string): boolean => compareVersions(release, boundary) >= 0;

/** `1.29` for `1.29.4`. */
export const minorOf = (release: string): string => release.split('.', 2).join('.');

/** The numbers of a release as people write it: `v1.29.4-eks-036c24b` gives `1.29.4`. */
export function parseRelease(text: string): string | undefined {
  return /^v?(\d{1,6}(?:\.\d{1,6}){0,2})(?:\.x|[-+].*)?$/.exec(text.trim())?.[1];
}
