import { entriesAt, itemsAt, type Node, textAt, textOf } from '../../model/node.ts';
import { joinPath } from '../../model/paths.ts';
import { kubectlDialect } from '../../read/dialect.ts';
import { readDocuments, readEmbedded } from '../../read/documents.ts';
import type { BuildContext, BuildInput, InputRole } from '../builder.ts';
import { dependenciesOf, foldersOf } from '../releases/dependencies.ts';
import { rendererOf, standInFor } from '../releases/remote-chart.ts';
import { isRemote } from './core/run.ts';
import { KUSTOMIZATION_NAMES } from './detect.ts';
import { type ChartEntry, chartEntriesOf, chartEntryOf, remoteChartOf } from './generate/helm-entry.ts';
import { kustomizationsOf } from './load/roots.ts';

/** Fields whose strings are paths, in lower case, since kustomize ignores the case of field names. */
const PLUGIN_FIELDS = new Set(['generators', 'transformers', 'validators']);
const FOLDER_FIELDS = new Set(['resources', 'bases', 'components', ...PLUGIN_FIELDS]);
const FILE_FIELDS: ReadonlyMap<string, InputRole> = new Map([
  ...['patchesstrategicmerge', 'patches', 'path', 'paths'].map((field) => [field, 'manifest'] as const),
  ...['configurations', 'crds', 'targetfilepath'].map((field) => [field, 'config'] as const),
  ...['values', 'valuesfile', 'additionalvaluesfiles'].map((field) => [field, 'values'] as const),
  ['env', 'env'],
  ['envs', 'env'],
  ['files', 'data'],
]);
const SECRET_ROLES: Partial<Record<InputRole, InputRole>> = { env: 'secret-env', data: 'secret' };

interface Named {
  readonly field: string;
  readonly path: string;
  readonly isSecret: boolean;
}

function* namedPaths(node: Node | undefined, field = '', isInSecret = false): Generator<Named> {
  const isSecret = isInSecret || field === 'secretgenerator' || textAt(node, 'kind') === 'SecretGenerator';
  for (const [key, child] of entriesAt(node)) {
    if (!/^values(Inline|Local)$/.test(key)) yield* namedPaths(child, key.toLowerCase(), isSecret);
  }
  for (const item of itemsAt(node)) yield* namedPaths(item, field, isSecret);
  if (node?.type !== 'scalar') return;
  const text = textOf(node);
  if (PLUGIN_FIELDS.has(field) && text.includes('\n')) {
    for (const { root } of readEmbedded(node, kubectlDialect)) if (root?.type === 'map') yield* namedPaths(root);
  } else if ((FOLDER_FIELDS.has(field) || FILE_FIELDS.has(field)) && text && !text.includes('\n')) {
    yield { field, path: field === 'files' ? text.slice(text.indexOf('=') + 1) : text, isSecret };
  }
}

/** Follows kustomizations, and the configs of built-in plugins, to every path that they name. */
class InputWalk {
  readonly inputs: BuildInput[] = [];
  readonly #context: BuildContext;
  readonly #visited = new Set<string>();
  readonly #pending: { folder: string; pluginsOf?: string }[] = [];

  constructor(context: BuildContext) {
    this.#context = context;
  }

  #isNew(path: string, pluginsOf: string | undefined): boolean {
    const visit = `${path}\0${pluginsOf}`;
    return !this.#visited.has(visit) && Boolean(this.#visited.add(visit));
  }

  walk(folders: readonly string[]): this {
    const { byFolder } = kustomizationsOf(this.#context);
    for (const folder of folders) this.#pending.push({ folder });
    for (const { folder, pluginsOf } of this.#pending) {
      if (!this.#isNew(folder, pluginsOf)) continue;
      for (const path of byFolder.get(folder) ?? KUSTOMIZATION_NAMES.map((name) => joinPath(folder, name))) {
        this.inputs.push({ path, role: 'config' });
        this.#follow(path, folder, pluginsOf);
      }
    }
    return this;
  }

  /** `pluginsOf` is set among plugins: it is the folder from which their configs name files. */
  #follow(path: string, folder: string, pluginsOf: string | undefined): void {
    const { files, caches } = this.#context;
    const file = files.files.get(path);
    for (const { root, problem, source } of file ? readDocuments(file.name, file.text, kubectlDialect, caches) : []) {
      for (const named of namedPaths(root)) this.#take(named, folder, pluginsOf);
      for (const chart of chartEntriesOf(root, folder)) this.#takeChart(chart);
      if (textAt(root, 'kind') === 'HelmChartInflationGenerator' && root?.type === 'map')
        this.#takeChart(chartEntryOf(root, folder, ''));
      if (problem) this.#guess(source.text, folder);
    }
  }

  #take({ field, path: written, isSecret }: Named, folder: string, abovePlugins: string | undefined): void {
    if (written.startsWith('/') || isRemote(written)) return;
    const path = joinPath(folder, written);
    const { files, folders } = this.#context.files;
    const pluginsOf = PLUGIN_FIELDS.has(field) ? folder : abovePlugins;
    const role = FILE_FIELDS.get(field) ?? (pluginsOf === undefined ? 'manifest' : 'config');
    const isEither = FOLDER_FIELDS.has(field);
    if (isEither && !files.has(path)) {
      this.inputs.push({ path, role: 'build' });
      if (folders.has(path)) return void this.#pending.push({ folder: path, pluginsOf });
    }
    this.inputs.push({ path, role: (isSecret && SECRET_ROLES[role]) || role, confinedTo: folder });
    const isBuiltIn = isEither && pluginsOf !== undefined && files.get(path)?.text.includes('builtin');
    if (isBuiltIn && this.#isNew(path, pluginsOf)) this.#follow(path, pluginsOf, undefined);
  }

  #takeChart(entry: ChartEntry): void {
    const context = this.#context;
    const remote = context.files.files.has(joinPath(entry.folder, 'Chart.yaml')) ? undefined : remoteChartOf(entry);
    const standIn = remote && standInFor(remote, context);
    const others = standIn ? foldersOf(standIn.folder, dependenciesOf(standIn.folder, context)) : [];
    for (const folder of [entry.folder, ...others])
      this.inputs.push({ path: folder, role: 'folder' }, ...(rendererOf(context)?.chartInputs(folder, context) ?? []));
  }

  /** Of text that does not parse, each word that is the name of a file is taken to name it. */
  #guess(text: string, folder: string): void {
    for (const { 0: word, index } of text.matchAll(/[^\s"'=,[\]{}]+/g)) {
      const path = joinPath(folder, word);
      if (!this.#context.files.files.has(path)) continue;
      const before = text.slice(0, index).toLowerCase();
      const isSecret = before.lastIndexOf('secretgen') > before.lastIndexOf('configmapgen') && !/\.ya?ml$/.test(path);
      const role = before.lastIndexOf('env') > before.lastIndexOf('files') ? 'env' : 'data';
      this.inputs.push({ path, role: (isSecret && SECRET_ROLES[role]) || 'manifest', confinedTo: folder });
    }
  }
}

/** What `kustomize build` would read for these folders. */
export const inputsOfFolders = (context: BuildContext, folders: readonly string[]): readonly BuildInput[] =>
  new InputWalk(context).walk(folders).inputs;
