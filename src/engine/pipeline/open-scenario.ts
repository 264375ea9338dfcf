import type { BuildContext, Builder } from '../builders/builder.ts';
import type { Caches } from '../model/caches.ts';
import { FileSet } from '../model/file-set.ts';
import type { CheckedSettings, Files } from '../scenario.ts';

export interface Opened {
  /** The engine's own copy. Caches go by identity, and the caller may change its object. */
  readonly files: Files;
  readonly context: BuildContext;
}

/** A diff asks about one revision again after it has read the other, which takes a few rounds. */
const MOST_KEPT = 4;

function holdsSame({ files }: FileSet, paths: readonly string[], given: Files): boolean {
  if (files.size !== paths.length) return false;
  let at = 0;
  for (const { name, text } of files.values()) if (name !== paths[at++] || text !== given[name]) return false;
  return true;
}

/** An equal scenario gets the same context, and with it the builds that were found among its files. */
export function openScenario(
  given: Files,
  settings: CheckedSettings,
  builders: readonly Builder[],
  caches: Caches,
): Opened {
  const paths = Object.keys(given);
  return caches.recent<Opened>(openScenario, caches, MOST_KEPT).get(
    ({ context }) =>
      context.settings === settings &&
      context.builders.size === builders.length &&
      holdsSame(context.files, paths, given),
    () => {
      const files = { ...given };
      const byId = new Map(builders.map((builder) => [builder.id, builder]));
      return { files, context: { files: new FileSet(files), settings, caches, builders: byId } };
    },
  );
}
