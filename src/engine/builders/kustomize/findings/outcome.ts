import type { Manifest } from '../../../model/manifest.ts';
import type { CheckedSettings } from '../../../scenario.ts';
import type { Gathered } from '../core/level.ts';
import type { Resource } from '../core/resources.ts';
import type { Run } from '../core/run.ts';

/** A finished build, as its findings need it. */
export interface Outcome {
  readonly run: Run;
  readonly folder: string;
  readonly settings: CheckedSettings;
  readonly objects: readonly Resource[];
  /** One for each of `objects`. */
  readonly manifests: readonly Manifest[];
  /** Absent where the build fails. */
  readonly gathered?: Gathered;
}
