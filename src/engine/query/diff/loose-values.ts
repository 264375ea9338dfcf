import { isValuesFile } from '../../builders/helm/detect.ts';
import { folderOf, joinPath } from '../../model/paths.ts';
import type { Engine } from '../../pipeline/engine.ts';
import type { Scenario } from '../../scenario.ts';
import type { Both, BuildPair } from './builds.ts';
import type { EditedFile, Edits } from './edits.ts';
import type { DiffCaveat } from './types.ts';

const topKeysOf = (text: string): string[] => text.match(/^[\w-]+(?=:)/gm) ?? [];

/** Beside a `Chart.yaml`, a key of the chart's own values is sign enough. */
function looksLikeValues(path: string, { files }: Scenario): boolean {
  const text = files[path] ?? '';
  if (isValuesFile(path, text)) return true;
  const beside = (name: string): string | undefined => files[joinPath(folderOf(path), name)];
  if (!/\.ya?ml$/.test(path) || beside('Chart.yaml') === undefined || /^apiVersion:/m.test(text)) return false;
  const known = new Set(topKeysOf(beside('values.yaml') ?? ''));
  return topKeysOf(text).some((key) => known.has(key));
}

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
  const isUsed = (file: EditedFile, pair: BuildPair): boolean =>
    pair.files.includes(file) &&
    (pair.after?.builder !== 'helm' ||
      engine.listInputs(scenarios.after, pair.after).some(({ path }) => path === file.after.path));
  return new Map(
    edits.files.flatMap((file) => {
      const { path } = file.after;
      if (path === undefined || !looksLikeValues(path, scenarios.after)) return [];
      const [line] = file.edits.flatMap((edit) => edits.linesIn(edit));
      if (!line || pairs.some((pair) => isUsed(file, pair))) return [];
      const message = `${path} looks like the values of a Helm chart, and no build is made with it, so what its edit changes is not known. Give it with -f, or name a build with it in .whyenv.yaml.`;
      return [[file, { ...line, message, containers: [], isNear: true }] as const];
    }),
  );
}
