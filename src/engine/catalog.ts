import { kubernetesReleases } from './api-server/releases.ts';
import { BUILDERS } from './builders/index.ts';
import type { Boundary, DefaultReleases, OfferedRelease, ReleaseLine, ReleaseSetting } from './model/release.ts';
import { SYSTEMS } from './systems/index.ts';
import type { System } from './systems/system.ts';
// Boundaries are declared beside the code that they affect, so all of that code has to be loaded.
import './resolve.ts';

/** A system as plain data, for pickers and docs. */
export interface SystemInfo
  extends DefaultReleases,
    Pick<System, 'id' | 'title' | 'about' | 'evidence' | 'activation'> {
  /** True for Kubernetes and the builders' programs, and false for operators and webhooks. */
  readonly isBuiltIn: boolean;
  /** The setting that chooses its release, where releases are modelled. */
  readonly setting?: ReleaseSetting;
  /** Newest first. */
  readonly offered: readonly OfferedRelease[];
  /** Oldest first. */
  readonly boundaries: readonly Boundary[];
}

const builtIn = (
  id: string,
  title: string,
  about: string,
  releases: ReleaseLine | undefined,
  evidence: System['evidence'] = 'recorded',
): Omit<System, 'involved'> => ({
  id,
  title,
  about,
  releases,
  evidence,
  activation: 'always',
});

/** Kubernetes, the builders' programs, and then each operator and webhook. The ids are those of a report's `systems`. */
export function listSystems(): SystemInfo[] {
  return [
    builtIn('kubernetes', 'Kubernetes', 'The kubelet lays env over envFrom over Service links.', kubernetesReleases),
    ...BUILDERS.flatMap(({ programs }) => programs).map(({ id, title, about, releases, evidence }) =>
      builtIn(id, title, about, releases, evidence),
    ),
    ...SYSTEMS,
  ].map(({ id, title, about, evidence, activation, releases }) => ({
    id,
    title,
    about,
    evidence,
    activation,
    isBuiltIn: !SYSTEMS.some((system) => system.id === id),
    setting: releases?.setting,
    newest: releases?.newest,
    forComplete: releases?.forComplete,
    offered: releases?.offered ?? [],
    boundaries: releases?.boundaries ?? [],
  }));
}
