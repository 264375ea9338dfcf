import type { Node } from '../../../model/node.ts';
import type { Level } from './level.ts';
import type { Resource } from './resources.ts';
import { selectTargets } from './select.ts';

/** Notes that what a build lacks may change an object, but for the keys that are `settled`. */
export function markChangeable(resource: Resource, lacked: readonly string[], settled: readonly string[] = []): void {
  resource.mayBeChangedBy = [...new Set([...(resource.mayBeChangedBy ?? []), ...lacked])];
  resource.settledKeys = settled;
}

/** Runs a step that edits objects. If it is left out, it marks those that `targets` select or, without any, all. */
export function markingLeftOut(
  { run, gathered }: Level,
  targets: readonly (Node | undefined)[],
  step: () => void,
): void {
  const before = run.lacked.length;
  step();
  const lacked = run.lacked.slice(before);
  if (lacked.length === 0) return;
  const selectors = targets.filter((target) => target !== undefined);
  const reached =
    selectors.length > 0
      ? selectors.flatMap((selector) => selectTargets(run, gathered.resources, selector))
      : gathered.resources.all;
  for (const resource of reached) markChangeable(resource, lacked);
}
