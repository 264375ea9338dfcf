import type { ScenarioFile } from '../../../model/file-set.ts';
import { defineRule } from '../../../model/finding.ts';
import { at, itemsAt, listAt, type MapNode, type Node, type Scalar } from '../../../model/node.ts';
import { headOriginOf, placeOf } from '../../../model/origin.ts';
import { shownFolder } from '../../../model/paths.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readDocuments } from '../../../read/documents.ts';
import { kustomizeReleases, mergedSources } from '../core/releases.ts';
import { rawAt } from '../core/resources.ts';
import { Failure, fail, type Run } from '../core/run.ts';
import { hasKustomizationField } from '../detect.ts';
import { firstDocument, startOf } from './load.ts';
import { decode, type Fields, Since } from './shape.ts';

const repeatedField = defineRule(
  'kustomization-repeats-field',
  'warning',
  'A kustomization has a field twice, and the first is dropped.',
  'Join the two into one field.',
);

const fluxOverlooks = defineRule(
  'flux-overlooks-field',
  'warning',
  'Flux drops an unknown field of the kustomization at its `path`, or turns a number into text, where `kustomize build` fails.',
  'Correct the field, so that Flux and `kustomize build` make the same objects.',
);

export const targetedPatches = kustomizeReleases.change(
  '3.1.0',
  'patches takes a path or a patch, with a target. Before, it was another name for patchesStrategicMerge.',
);
const withoutEnv = kustomizeReleases.change('3.3.0', 'A generator has envs and no env.');
const withEnvAgain = kustomizeReleases.change('4.0.5', 'A generator may have env again.');
const hasComponents = kustomizeReleases.change('3.7.0', 'components exists.');
const hasMetadata = kustomizeReleases.change('3.8.5', 'A kustomization may have metadata.');
const hasOpenApi = kustomizeReleases.change('3.9.3', 'openapi exists.');
const hasOptions = kustomizeReleases.change('3.5.5', 'A generator may have options of its own.');
const hasLabels = kustomizeReleases.change('4.1.0', 'labels, helmCharts and the options of a patch exist.');
const hasReplacements = kustomizeReleases.change('4.1.3', 'replacements and immutable exist.');
const hasTemplates = kustomizeReleases.change('4.5.5', 'labels has includeTemplates.');
const hasSortOptions = kustomizeReleases.change('5.0.0', 'sortOptions exists.');
const emptyFails = kustomizeReleases.change('5.0.4', 'An empty kustomization fails.');
const hasSourceValue = kustomizeReleases.change('5.7.0', 'A replacement may have a sourceValue.');

const strings = (names: string): Fields => Object.fromEntries(names.split(' ').map((name) => [name, 'string']));

const PATHS = ['string'] as const;
const ID = strings('group version kind name namespace');
const SELECTOR = { ...ID, ...strings('labelSelector annotationSelector') };
export const FIELD_SPECS = [{ ...strings('group version kind path'), create: 'boolean' }] as const;
const OPTIONS: Fields = {
  labels: 'strings',
  annotations: 'strings',
  disableNameSuffixHash: 'boolean',
  immutable: new Since(hasReplacements, 'boolean'),
};
export const GENERATOR: Fields = {
  ...strings('name namespace behavior'),
  literals: PATHS,
  files: PATHS,
  env: new Since(withEnvAgain, 'string', (releases) => withEnvAgain.in(releases) || !withoutEnv.in(releases)),
  envs: new Since(mergedSources, PATHS),
  options: new Since(hasOptions, OPTIONS),
};
export const PATCH: Fields = {
  path: 'string',
  patch: new Since(targetedPatches, 'string'),
  target: SELECTOR,
  options: new Since(hasLabels, 'any'),
};
export const IMAGE = strings('name newName newTag digest tagSuffix');
export const REPLICA: Fields = { name: 'string', count: 'number' };
const HELM_CHART: Fields = {
  ...strings('name version repo releaseName namespace nameTemplate kubeVersion valuesFile valuesMerge'),
  additionalValuesFiles: PATHS,
  apiVersions: PATHS,
  valuesInline: 'any',
  includeCRDs: 'boolean',
  skipHooks: 'boolean',
  skipTests: 'boolean',
  debug: 'boolean',
  devel: 'boolean',
};
const FIELD_OPTIONS: Fields = { ...strings('delimiter encoding'), index: 'number', create: 'boolean' };
export const REPLACEMENT: Fields = {
  path: 'string',
  source: { ...ID, fieldPath: 'string', options: FIELD_OPTIONS },
  sourceValue: new Since(hasSourceValue, 'string'),
  targets: [{ select: SELECTOR, reject: [SELECTOR], fieldPaths: PATHS, options: FIELD_OPTIONS }],
};

const KUSTOMIZATION: Fields = {
  ...strings('apiVersion kind namespace namePrefix nameSuffix'),
  metadata: new Since(hasMetadata, { ...strings('name namespace'), labels: 'strings', annotations: 'strings' }),
  resources: PATHS,
  bases: PATHS,
  components: new Since(hasComponents, PATHS),
  crds: PATHS,
  configurations: PATHS,
  openapi: new Since(hasOpenApi, 'strings'),
  configMapGenerator: [GENERATOR],
  secretGenerator: [{ ...GENERATOR, type: 'string' }],
  generatorOptions: OPTIONS,
  helmCharts: new Since(hasLabels, [HELM_CHART]),
  helmGlobals: new Since(hasLabels, strings('chartHome configHome')),
  helmChartInflationGenerator: ['any'],
  generators: new Since(mergedSources, PATHS),
  transformers: new Since(mergedSources, PATHS),
  validators: PATHS,
  patchesStrategicMerge: PATHS,
  patchesJson6902: [PATCH],
  patches: [PATCH],
  commonLabels: 'strings',
  commonAnnotations: 'strings',
  labels: new Since(hasLabels, [
    {
      pairs: 'strings',
      includeSelectors: 'boolean',
      includeTemplates: new Since(hasTemplates, 'boolean'),
      fields: FIELD_SPECS,
    },
  ]),
  images: [IMAGE],
  imageTags: [IMAGE],
  replicas: new Since(mergedSources, [REPLICA]),
  replacements: new Since(hasReplacements, [REPLACEMENT]),
  vars: [{ name: 'string', objref: { ...ID, apiVersion: 'string' }, fieldref: { fieldPath: 'string' } }],
  sortOptions: new Since(hasSortOptions, {
    order: 'string',
    legacySortOptions: { orderFirst: PATHS, orderLast: PATHS },
  }),
  buildMetadata: PATHS,
};

/** The strings of a list in a decoded node. */
export const scalarsAt = (node: Node | undefined, ...path: readonly string[]): Scalar[] =>
  itemsAt(node, ...path).filter((item) => item.type === 'scalar');

/** True for the text of a kustomization under another name, as after a paste. */
export function looksLikeKustomization({ name, text }: ScenarioFile): boolean {
  if (!hasKustomizationField(text)) return false;
  const [document, other] = readDocuments(name, text, kubectlDialect);
  const root = document?.root;
  if (other || root?.type !== 'map') return false;
  if (at(root, 'apiVersion')) return rawAt(root, 'apiVersion').startsWith('kustomize.config.k8s.io/');
  const keys = [...root.entries.keys()];
  const listsPaths = !at(root, 'resources') || listAt(root, 'resources');
  return Boolean(listsPaths) && keys.every((key) => Object.hasOwn(KUSTOMIZATION, key));
}

function checkType(node: MapNode, run: Run): void {
  const kind = rawAt(node, 'kind') || 'Kustomization';
  if (kind !== 'Kustomization' && !(kind === 'Component' && hasComponents.in(run.settings))) {
    fail(at(node, 'kind'), 'The kind of a kustomization is Kustomization or, from 3.7.0, Component.');
  }
  const version = `kustomize.config.k8s.io/${kind === 'Component' ? 'v1alpha1' : 'v1beta1'}`;
  if ((rawAt(node, 'apiVersion') || version) !== version) {
    fail(at(node, 'apiVersion'), `The apiVersion of a ${kind} is ${version}.`);
  }
  const isSet = ([key, child]: [string, Node]): boolean =>
    key !== 'kind' && key !== 'apiVersion' && (child.type !== 'scalar' || child.text !== '');
  if (emptyFails.in(run.settings) && ![...node.entries].some(isSet)) {
    fail(node, 'The kustomization is empty.', { remedy: 'List your manifests under resources.' });
  }
}

function decodeKustomization(run: Run, root: Node, isStrict = true): MapNode {
  const fields = targetedPatches.in(run.settings) ? KUSTOMIZATION : { ...KUSTOMIZATION, patches: PATHS };
  return decode(root, fields, { releases: run.settings, isStrict }) as MapNode;
}

function decodeLeniently(run: Run, root: Node): MapNode {
  try {
    return decodeKustomization(run, root);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const node = decodeKustomization(run, root, false);
    const { summary, remedy, fixes } = error.finding;
    const effect =
      'Flux builds all the same: it drops an unknown field, and prints any other value as text, so 1.10 as 1.1.';
    run.findings.push(fluxOverlooks({ at: placeOf(error.finding), summary: `${summary} ${effect}`, remedy, fixes }));
    return node;
  }
}

function loadKustomization(run: Run, folder: string, from: Scalar | undefined, isLenient = false): MapNode {
  const [file, second] = run.kustomizationsIn(folder);
  if (!file) {
    fail(from, `${shownFolder(folder)} has no kustomization.yaml.`, { remedy: 'Add one there, or name its files.' });
  }
  if (second) fail(startOf(second), `${file.name} and ${second.name} stand in one folder.`, { remedy: 'Keep one.' });
  run.filesRead.add(file.name);
  run.spend(file.text.length >> 2);
  const document = firstDocument(run, file);
  for (const { key, earlier, later, byMerge } of document?.repeats ?? []) {
    if (byMerge || key === 'apiVersion' || key === 'kind') continue;
    const summary = `${key} is written twice. kustomize keeps this one and drops the one on line ${headOriginOf(earlier)?.line}.`;
    run.findings.push(repeatedField({ at: headOriginOf(later), summary, remedy: 'Join the two.' }));
  }
  return (isLenient ? decodeLeniently : decodeKustomization)(run, document?.root ?? startOf(file));
}

/** Reads and checks the kustomization of a folder. `from` is the text that names the folder. */
export function readKustomization(run: Run, folder: string, from: Scalar | undefined): MapNode {
  const node = loadKustomization(run, folder, from);
  checkType(node, run);
  return node;
}

/** The kustomization that the build begins with, as its caller has edited it. */
export function readTopKustomization(run: Run, folder: string): MapNode {
  const { edit, objects, isLenient } = run.options;
  if (!edit) return readKustomization(run, folder, undefined);
  const hasFile = !objects && run.kustomizationsIn(folder).length > 0;
  return decodeKustomization(run, edit(hasFile ? loadKustomization(run, folder, undefined, isLenient) : undefined));
}
