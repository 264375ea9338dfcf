import { entriesAt, itemsAt } from '../model/node.ts';
import { byText } from '../model/prose.ts';
import { kubectlDialect } from '../read/dialect.ts';
import { readDocuments } from '../read/documents.ts';
import type { CheckedSettings, Files } from '../scenario.ts';
import { isKustomizationName } from './detect.ts';
import { looksLikeKustomization } from './kustomization.ts';
import { rawAt } from './resources.ts';
import { joinPath, Tree } from './tree.ts';

/** The files as a tree, or undefined where they hold no kustomization. */
export function findTree(files: Files, { complete }: CheckedSettings): Tree | undefined {
  const names = Object.keys(files);
  if (names.some(isKustomizationName)) return new Tree(files, isKustomizationName);
  const pasted = complete ? undefined : names.find((name) => looksLikeKustomization({ name, text: files[name] ?? '' }));
  return pasted === undefined ? undefined : new Tree(files, (name) => name === pasted);
}

/** The folders whose kustomization no other includes. A Component counts only where nothing else does. */
export function findRoots(tree: Tree): string[] {
  const included = new Set<string>();
  const components = new Set<string>();
  for (const [folder, [path = '']] of tree.kustomizations) {
    const file = tree.files.get(path);
    const root = file && readDocuments(file.name, file.text, kubectlDialect)[0]?.root;
    if (rawAt(root, 'kind') === 'Component') components.add(folder);
    for (const [field, list] of entriesAt(root)) {
      if (!/^(resources|bases|components|generators|transformers|validators)$/i.test(field)) continue;
      for (const item of itemsAt(list)) included.add(joinPath(folder, rawAt(item)));
    }
  }
  const roots = [...tree.kustomizations.keys()].filter((folder) => !included.has(folder)).sort(byText);
  const whole = roots.filter((folder) => !components.has(folder));
  return whole.length > 0 ? whole : roots;
}
