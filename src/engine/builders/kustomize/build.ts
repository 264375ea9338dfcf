import { defineRule, type Finding } from '../../model/finding.ts';
import type { Manifest } from '../../model/manifest.ts';
import { joinPath, shownFolder } from '../../model/paths.ts';
import { byText, listed } from '../../model/prose.ts';
import type { KustomizeSummary } from '../../report.ts';
import type { CheckedSettings, Files } from '../../scenario.ts';
import type { EnvNote } from './env-notes.ts';
import { finish } from './finish.ts';
import { buildRoot, type Gathered } from './level.ts';
import { keyOf, type Resource } from './resources.ts';
import { reuser } from './reuse.ts';
import { findTree, Inclusions } from './roots.ts';
import { Failure, fail, Run } from './run.ts';

const severalRoots = defineRule(
  'kustomize-several-roots',
  'info',
  'The files hold several kustomizations that could be built.',
);

export interface Build {
  /** Empty where the build fails. */
  readonly manifests: readonly Manifest[];
  readonly findings: readonly Finding[];
  /** The files that stand in or below no kustomization's folder. A failed build may have been about to use them, so it has none. */
  readonly looseFiles: readonly string[];
  readonly failed: boolean;
  /** The rest is for `summarizeBuild`. */
  readonly summary: Omit<KustomizeSummary, 'references'>;
  readonly settings: CheckedSettings;
  readonly envNotes: readonly EnvNote[];
  readonly objects: readonly Resource[];
  readonly gathered?: Gathered;
}

function manifestsOf(objects: readonly Resource[]): Manifest[] {
  const reuse = reuser();
  return objects.map(({ node, id, first, earlier, moreKeys }) => {
    const formerNames = [...new Set(earlier.map(({ name }) => name))].filter((name) => name !== id.name);
    return reuse(first, keyOf(id), {
      node,
      ...(formerNames.length > 0 && { formerNames }),
      ...(moreKeys && { moreKeys }),
    });
  });
}

/** A base that is included twice would say all that it has to say twice. */
export const withoutRepeats = (findings: readonly Finding[]): Finding[] => [
  ...new Map(findings.map((each) => [`${each.file}:${each.line}:${each.containers}:${each.message}`, each])).values(),
];

/** Runs `kustomize build`, where the files hold a kustomization. */
export function buildKustomize(files: Files, settings: CheckedSettings): Build | undefined {
  const tree = findTree(files, settings);
  if (!tree) return undefined;
  const run = new Run(tree, settings);
  const folders = [...tree.kustomizations.keys()].sort(byText);
  const inclusions = new Inclusions(tree);
  const roots = inclusions.roots();
  const chosen = settings.kustomizeRoot === undefined ? undefined : joinPath('', settings.kustomizeRoot);
  const root = chosen ?? roots[0] ?? folders[0] ?? '';
  if (chosen === undefined && roots.length > 1) {
    const summary = `${shownFolder(root)} is built. The files also hold ${listed(roots.slice(1).map(shownFolder))}.`;
    run.findings.push(severalRoots({ at: undefined, summary, remedy: 'Choose the kustomize root to build another.' }));
  }
  let objects: readonly Resource[] = [];
  let gathered: Gathered | undefined;
  try {
    if (!tree.kustomizations.has(root)) {
      fail(undefined, `${shownFolder(root)} has no kustomization.`, {
        remedy: `Choose among ${listed(folders.map(shownFolder))}.`,
      });
    }
    inclusions.checkSize(root);
    const level = buildRoot(run, root);
    objects = finish(level);
    gathered = level.gathered;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    run.findings.push(error.finding);
  }
  const failed = !gathered;
  return {
    manifests: manifestsOf(objects),
    findings: withoutRepeats(run.findings),
    looseFiles: failed ? [] : Object.keys(files).filter((name) => !tree.isClaimed(name)),
    failed,
    summary: {
      roots: roots.map(shownFolder),
      folders: folders.map(shownFolder),
      root: shownFolder(root),
      failed,
      missing: [...run.missing],
      files: [...run.filesRead].sort(byText),
      bareKeys: [...run.bareKeys],
    },
    settings,
    envNotes: [...run.envNotes.values()],
    objects,
    gathered,
  };
}
