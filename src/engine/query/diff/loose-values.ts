import type { Engine } from '../../pipeline/engine.ts';
import type { Scenario } from '../../scenario.ts';
import { ValuesFiles } from '../unused-values.ts';
import type { Both, BuildPair } from './builds.ts';
import type { EditedFile, Edits } from './edits.ts';
import type { DiffCaveat } from './types.ts';

export const unusedValuesMessage = (path: string): string =>
  `${path} looks like the values of a Helm chart, and no build is made with it, so what its edit changes is not known. Give it with -f, or name a build with it in .whyenv.yaml.`;

/**
 * The edited values files that no build is made with, each with its caveat. A pipeline hands such a file to helm, so its
 * edit is not known to be idle.
 */
export function looseValues(
  engine: Engine,
  scenarios: Both<Scenario>,
  edits: Edits,
  pairs: readonly BuildPair[],
): Map<EditedFile, DiffCaveat> {
  const valuesFiles = new ValuesFiles(scenarios.after.files);
  const isUsed = (file: EditedFile, pair: BuildPair): boolean =>
    pair.files.includes(file) &&
    (pair.after?.builder !== 'helm' ||
      engine.listInputs(scenarios.after, pair.after).some(({ path }) => path === file.after.path));
  return new Map(
    edits.files.flatMap((file) => {
      const { path } = file.after;
      if (path === undefined || !valuesFiles.has(path, scenarios.after.files[path] ?? '')) return [];
      const [line] = file.edits.flatMap((edit) => edits.linesIn(edit));
      if (!line || pairs.some((pair) => isUsed(file, pair))) return [];
      return [[file, { ...line, message: unusedValuesMessage(path), containers: [], isNear: true }] as const];
    }),
  );
}
