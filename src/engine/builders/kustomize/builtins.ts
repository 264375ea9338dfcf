import { at, entriesAt, itemsAt, type MapNode, type Node, type Scalar, scalarAt } from '../../model/node.ts';
import { specsAt } from './core/field-specs.ts';
import type { Level } from './core/level.ts';
import { idOf, rawAt, titleOf } from './core/resources.ts';
import { fail } from './core/run.ts';
import { generate } from './generate/generators.ts';
import { inflateChart } from './generate/helm-charts.ts';
import { chartEntryOf } from './generate/helm-entry.ts';
import { FIELD_SPECS, GENERATOR, IMAGE, PATCH, REPLACEMENT, REPLICA, scalarsAt } from './load/kustomization.ts';
import { decode, type Fields } from './load/shape.ts';
import { applyJson6902, applyPatch, applyStrategicMerges } from './patch/patches.ts';
import { setImage } from './transform/images.ts';
import { setPairs } from './transform/labels.ts';
import { addAffix, setNamespace } from './transform/names.ts';
import { applyReplacements } from './transform/replacements.ts';
import { setReplicas } from './transform/replicas.ts';

const CONFIGURATION: Fields = {
  ...GENERATOR,
  ...PATCH,
  metadata: { name: 'string', namespace: 'string' },
  fieldSpecs: FIELD_SPECS,
  type: 'string',
  jsonOp: 'string',
  paths: ['string'],
  patches: 'string',
  prefix: 'string',
  suffix: 'string',
  labels: 'strings',
  annotations: 'strings',
  unsetOnly: 'boolean',
  setRoleBindingSubjects: 'string',
  imageTag: IMAGE,
  replica: REPLICA,
  replacements: [REPLACEMENT],
};

type Builtin = (level: Level, config: MapNode) => void;

const given = (node: Node, ...path: readonly string[]): Scalar | undefined =>
  rawAt(node, ...path) ? scalarAt(node, ...path) : undefined;

const generator =
  (kind: 'ConfigMap' | 'Secret'): Builtin =>
  (level, config) =>
    generate(level, kind, { ...config, entries: new Map([...entriesAt(config, 'metadata'), ...config.entries]) });

const affixes =
  (...fields: readonly ('prefix' | 'suffix')[]): Builtin =>
  (level, config) => {
    if (!at(config, 'fieldSpecs')) fail(config, 'This transformer needs fieldSpecs.');
    for (const field of fields) {
      const affix = given(config, field);
      if (affix) addAffix(level, `${field}es`, affix, specsAt(config, 'fieldSpecs'));
    }
  };

const BUILTINS: Readonly<Record<string, Builtin>> = {
  ConfigMapGenerator: generator('ConfigMap'),
  SecretGenerator: generator('Secret'),
  PatchTransformer: applyPatch,
  PatchJson6902Transformer: (level, config) => applyJson6902(level, config, 'jsonOp'),
  PatchStrategicMergeTransformer: (level, config) =>
    applyStrategicMerges(level, [scalarsAt(config, 'paths'), given(config, 'patches') ?? []].flat()),
  NamespaceTransformer(level, config) {
    const namespace = given(config, 'metadata', 'namespace');
    if (namespace) setNamespace(level, namespace, specsAt(config, 'fieldSpecs'), config);
  },
  PrefixTransformer: affixes('prefix'),
  SuffixTransformer: affixes('suffix'),
  PrefixSuffixTransformer: affixes('prefix', 'suffix'),
  LabelTransformer: (level, config) => setPairs(level, at(config, 'labels'), specsAt(config, 'fieldSpecs')),
  AnnotationsTransformer: (level, config) => setPairs(level, at(config, 'annotations'), specsAt(config, 'fieldSpecs')),
  ImageTagTransformer: (level, config) =>
    setImage(level, at(config, 'imageTag') ?? config, specsAt(config, 'fieldSpecs')),
  ReplicaCountTransformer: (level, config) =>
    level.run.attempt(() => setReplicas(level, at(config, 'replica') ?? config, specsAt(config, 'fieldSpecs'))),
  ReplacementTransformer: (level, config) => applyReplacements(level, itemsAt(config, 'replacements')),
};

/** Runs one object of `generators` or `transformers`. Only kustomize's own are run. */
export function runPlugin(level: Level, config: MapNode): void {
  const { run } = level;
  const id = idOf(config);
  const isBuiltin = rawAt(config, 'apiVersion') === 'builtin';
  const builtin = isBuiltin && Object.hasOwn(BUILTINS, id.kind) ? BUILTINS[id.kind] : undefined;
  if (isBuiltin && id.kind === 'HelmChartInflationGenerator')
    inflateChart(level, chartEntryOf(config, level.folder, ''));
  else if (builtin) builtin(level, decode(config, CONFIGURATION, { releases: {}, isStrict: false }) as MapNode);
  else run.leaveOut(config, `plugin ${titleOf(id)}`, 'Paste the output of the real build to see its effect.');
}
