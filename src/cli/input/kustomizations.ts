import { isUtf8 } from 'node:buffer';
import { realpathSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { type Node, textOf } from '../../engine/model/node.ts';
import { kubectlDialect } from '../../engine/read/dialect.ts';
import { readDocuments, readEmbedded } from '../../engine/read/documents.ts';
import { tell } from '../output/terminal.ts';
import { readBytes, shortPath, type Texts } from './reader.ts';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Fields whose strings are paths, in lower case, since kustomize ignores the case of field names. */
const PLUGIN_FIELDS = new Set(['generators', 'transformers', 'validators']);
const FOLDER_FIELDS = new Set(['resources', 'bases', 'components', ...PLUGIN_FIELDS]);
const FILE_FIELDS = new Set([
  'configurations',
  'crds',
  'patchesstrategicmerge',
  'patches',
  'path',
  'paths',
  'env',
  'envs',
  'files',
  'targetfilepath',
]);

export const isInside = (folder: string, path: string): boolean => {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
};

/** Any string of a kustomization is tried as a path, so every failure only means that it is none. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const kustomizationsIn = (folder: string): string[] =>
  KUSTOMIZATION_NAMES.map((name) => join(folder, name)).filter((path) => statOf(path)?.isFile());

function* namedPaths(node: Node | undefined, field = ''): Generator<{ field: string; path: string }> {
  if (node?.type === 'map') for (const [key, child] of node.entries) yield* namedPaths(child, key.toLowerCase());
  else if (node?.type === 'list') for (const item of node.items) yield* namedPaths(item, field);
  else if (node && PLUGIN_FIELDS.has(field) && textOf(node).includes('\n')) {
    for (const { root } of readEmbedded(node, kubectlDialect)) if (root?.type === 'map') yield* namedPaths(root);
  } else if (node && (FOLDER_FIELDS.has(field) || FILE_FIELDS.has(field))) {
    const text = textOf(node);
    yield { field, path: field === 'files' ? text.slice(text.indexOf('=') + 1) : text };
  }
}

interface Level {
  readonly folder: string;
  /** The real paths of the folders that lead here. */
  readonly trail: readonly string[];
  /** Set among plugins: the folder from which their configs name files. */
  readonly pluginsOf?: string;
}

/** Reads what `kustomize build` would read, bases outside the named folder included, and nothing else. */
export class KustomizationReader {
  readonly #texts: Texts;
  readonly #visited = new Set<string>();

  constructor(texts: Texts) {
    this.#texts = texts;
  }

  read(folder: string, trail: readonly string[] = [], pluginsOf?: string): void {
    const [real, visit] = [realpathSync(folder), `${folder}\0${pluginsOf}`];
    if (this.#visited.has(visit) || trail.includes(real)) return;
    this.#visited.add(visit);
    for (const path of kustomizationsIn(folder)) this.#follow(path, { folder, trail: [...trail, real], pluginsOf });
  }

  #follow(file: string, level: Level): void {
    for (const { root } of readDocuments(file, this.#texts.read(file, 'kustomize'), kubectlDialect)) {
      for (const { field, path } of namedPaths(root))
        if (!isAbsolute(path)) this.#take(field, join(level.folder, path), level);
    }
  }

  #take(field: string, path: string, level: Level): void {
    const { folder, trail } = level;
    const stats = statOf(path);
    const pluginsOf = PLUGIN_FIELDS.has(field) ? folder : level.pluginsOf;
    if (stats?.isDirectory() && FOLDER_FIELDS.has(field)) this.read(path, trail, pluginsOf);
    if (!stats?.isFile() || !isInside(folder, path)) return;
    if (!isInside(realpathSync(folder), realpathSync(path))) {
      tell(`${shortPath(path)} is left out: it links to a file outside its kustomization, which kustomize refuses.`);
    } else if (field === 'files') {
      const bytes = readBytes(path);
      if (!isUtf8(bytes))
        tell(
          `${shortPath(path)} is binary and is read as text, so the hash in its generator’s name is not kustomize’s.`,
        );
      this.#texts.add(path, bytes.toString('utf8'));
    } else if (
      this.#texts.read(path, 'kustomize').includes('builtin') &&
      pluginsOf !== undefined &&
      FOLDER_FIELDS.has(field)
    ) {
      const visit = `${path}\0${pluginsOf}`;
      if (!this.#visited.has(visit) && this.#visited.add(visit)) this.#follow(path, { folder: pluginsOf, trail });
    }
  }
}
