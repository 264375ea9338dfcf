import { LIMITS } from '../../limits.ts';
import { entriesAt, itemsAt, type Node } from '../../model/node.ts';
import { joinPath } from '../../model/paths.ts';
import { byText } from '../../model/prose.ts';
import { kubectlDialect } from '../../read/dialect.ts';
import { readDocuments } from '../../read/documents.ts';
import type { CheckedSettings, Files } from '../../scenario.ts';
import { isKustomizationName } from './detect.ts';
import { looksLikeKustomization } from './kustomization.ts';
import { rawAt } from './resources.ts';
import { refuse } from './run.ts';
import { Tree } from './tree.ts';

/** The files as a tree, or undefined where they hold no kustomization. */
export function findTree(files: Files, { complete }: CheckedSettings): Tree | undefined {
  const names = Object.keys(files);
  if (names.some(isKustomizationName)) return new Tree(files, isKustomizationName);
  const pasted = complete ? undefined : names.find((name) => looksLikeKustomization({ name, text: files[name] ?? '' }));
  return pasted === undefined ? undefined : new Tree(files, (name) => name === pasted);
}

/** What each kustomization includes, as far as can be told without building it. */
export class Inclusions {
  readonly #items = new Map<string, [folder: string, item: Node][]>();
  readonly #components = new Set<string>();

  constructor(tree: Tree) {
    for (const [folder, [path = '']] of tree.kustomizations) {
      const file = tree.files.get(path);
      const root = file && readDocuments(file.name, file.text, kubectlDialect)[0]?.root;
      if (rawAt(root, 'kind') === 'Component') this.#components.add(folder);
      const items = [...entriesAt(root)]
        .filter(([field]) => /^(resources|bases|components|generators|transformers|validators)$/i.test(field))
        .flatMap(([, list]) => itemsAt(list));
      this.#items.set(
        folder,
        items.map((item) => [joinPath(folder, rawAt(item)), item]),
      );
    }
  }

  /** The folders that no other includes. A Component counts only where nothing else does. */
  roots(): string[] {
    const included = new Set([...this.#items.values()].flatMap((items) => items.map(([folder]) => folder)));
    const roots = [...this.#items.keys()].filter((folder) => !included.has(folder)).sort(byText);
    const whole = roots.filter((folder) => !this.#components.has(folder));
    return whole.length > 0 ? whole : roots;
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
