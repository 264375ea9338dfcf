// The site's build puts this file in place of `engine/builders/index.ts`, so that no import can load them all.
import type { Builder, Detection } from '../../engine/builders/builder.ts';
import { builder as plain } from '../../engine/builders/plain/index.ts';
import type { Scenario } from '../../engine/scenario.ts';
import { DETECTIONS } from './detections.ts';

const loaders = import.meta.glob<Builder>(['../../engine/builders/*/index.ts', '!**/plain/*'], { import: 'builder' });

/** Those that are loaded so far. */
export const BUILDERS: Builder[] = [plain];

const isLoaded = ({ id }: Detection): boolean => BUILDERS.some((builder) => builder.id === id);

/** The builders that these files or settings may need, and that are not loaded yet. */
export function buildersToLoad({ files, settings = {} }: Scenario): Detection[] {
  const texts = Object.entries(files);
  return DETECTIONS.filter(
    (each) =>
      !isLoaded(each) && (each.isNeededBy?.(settings) || texts.some(([path, text]) => each.isNeededFor(path, text))),
  );
}

/** Call it before the engine sees a scenario. */
export async function loadBuilders(scenario: Scenario): Promise<void> {
  const needed = buildersToLoad(scenario);
  const loaded = await Promise.all(needed.map(({ id }) => loaders[`../../engine/builders/${id}/index.ts`]?.()));
  for (const builder of loaded) if (builder && !isLoaded(builder)) BUILDERS.push(builder);
}
