import { LIMITS } from '../../../limits.ts';
import { derived } from '../../../model/caches.ts';
import type { FileSet } from '../../../model/file-set.ts';
import { entriesAt, itemsAt, type Node } from '../../../model/node.ts';
import { folderOf, joinPath } from '../../../model/paths.ts';
import { byText } from '../../../model/prose.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readDocuments } from '../../../read/documents.ts';
import type { BuildContext } from '../../builder.ts';
import { rawAt } from '../core/resources.ts';
import { refuse } from '../core/run.ts';
import { isKustomizationName } from '../detect.ts';
import { looksLikeKustomization } from './kustomization.ts';

const namedKustomizations = derived(({ files }: FileSet): readonly string[] =>
  [...files.keys()].filter(isKustomizationName),
);

/** The kustomizations among the files, and what each includes, as far as can be told without building it. */
export class Kustomizations {
  /** The paths of each folder's kustomization files. */
  readonly byFolder = new Map<string, string[]>();
  /** Sorted. */
  readonly folders: readonly string[];
  /** The folders that no other includes. A Component counts only where nothing else does. */
  readonly roots: readonly string[];
  /** Set where no file has a kustomization's name, and this one has its fields. */
  readonly pasted: string | undefined;
  readonly #items = new Map<string, [folder: string, item: Node][]>();

  constructor({ files, settings, caches }: BuildContext) {
    const named = namedKustomizations(files);
    this.pasted =
      named.length > 0 || settings.complete
        ? undefined
        : [...files.files].find(([, file]) => looksLikeKustomization(file))?.[0];
    for (const path of this.pasted === undefined ? named : [this.pasted])
      this.byFolder.set(folderOf(path), [...(this.byFolder.get(folderOf(path)) ?? []), path]);
    const components = new Set<string>();
    for (const [folder, [path = '']] of this.byFolder) {
      const file = files.files.get(path);
      const root = file && readDocuments(file.name, file.text, kubectlDialect, caches)[0]?.root;
      if (rawAt(root, 'kind') === 'Component') components.add(folder);
      const items = [...entriesAt(root)]
        .filter(([field]) => /^(resources|bases|components|generators|transformers|validators)$/i.test(field))
        .flatMap(([, list]) => itemsAt(list));
      this.#items.set(
        folder,
        items.map((item) => [joinPath(folder, rawAt(item)), item]),
      );
    }
    this.folders = [...this.byFolder.keys()].sort(byText);
    const included = new Set([...this.#items.values()].flatMap((items) => items.map(([folder]) => folder)));
    const roots = this.folders.filter((folder) => !included.has(folder));
    const whole = roots.filter((folder) => !components.has(folder));
    this.roots = whole.length > 0 ? whole : roots;
  }

  /** True where a kustomization stands in the file's folder or in one above it. */
  cover(path: string): boolean {
    let folder = folderOf(path);
    while (folder && !this.byFolder.has(folder)) folder = folderOf(folder);
    return this.byFolder.has(folder);
  }

  /** Refuses a tree that is too deep or fans out too far, before any of it is built. A cycle is left to the build. */
  checkSize(root: string): void {
    const sizes = new Map<string, { count: number; height: number }>();
    const measure = (folder: string, depth: number): { count: number; height: number } => {
      const size = { count: 1, height: 0 };
      sizes.set(folder, { ...size });
      for (const [included, item] of this.#items.get(folder) ?? []) {
        if (!this.#items.has(included)) continue;
        const known = sizes.get(included);
        if (depth + (known?.height ?? 0) >= LIMITS.kustomizeNesting)
          refuse(item, 'kustomizeNesting', 'kustomizations inside one another');
        const { count, height } = known ?? measure(included, depth + 1);
        size.count += count;
        size.height = Math.max(size.height, height + 1);
        if (size.count > LIMITS.kustomizeLevels) refuse(item, 'kustomizeLevels', 'included kustomizations');
      }
      sizes.set(folder, size);
      return size;
    };
    measure(root, 0);
  }
}

/** Worked out once for all the builds of one scenario. */
export function kustomizationsOf(context: BuildContext): Kustomizations {
  const { files, settings, caches } = context;
  return caches.recent<{ complete: boolean; found: Kustomizations }>(Kustomizations, files).get(
    ({ complete }) => complete === settings.complete,
    () => ({ complete: settings.complete, found: new Kustomizations(context) }),
  ).found;
}
