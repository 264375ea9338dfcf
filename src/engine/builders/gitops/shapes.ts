import { distance } from 'fastest-levenshtein';
import { renameKey } from '../../fixes/edits.ts';
import { defineRule } from '../../model/finding.ts';
import { isNull, type MapNode, type Node } from '../../model/node.ts';
import { entryOriginOf } from '../../model/origin.ts';
import type { Step, Subject } from './step.ts';

const misspeltField = defineRule(
  'gitops-misspelt-field',
  'warning',
  'A Flux or Argo CD object has a field that its controller does not know: a misspelt one, or one that only kustomize has.',
  'Correct the field’s name, or move the entry into a `kustomization.yaml`. As it is written, the field has no effect.',
);

/** A text, a map of anything, a field that only kustomize has, a list, or a map with these fields among others. */
type Shape = 'text' | 'map' | 'kustomize' | readonly [Shape] | { readonly [field: string]: Shape };

const texts = (...fields: string[]): Record<string, Shape> =>
  Object.fromEntries(fields.map((field) => [field, 'text']));

const REFERENCE = texts('kind', 'name', 'namespace');
const EDITS = { patches: ['map'], components: ['text'], ...texts('namePrefix', 'nameSuffix') } as const;
const FLUX_EDITS = {
  patches: [{ patch: 'text', target: 'map', options: 'kustomize', path: 'kustomize' }],
  images: [{ ...texts('name', 'newName', 'newTag', 'digest'), tagSuffix: 'kustomize' }],
} as const;

const SOURCE: Shape = {
  ...texts('repoURL', 'path', 'chart', 'targetRevision', 'ref'),
  helm: {
    ...texts('releaseName', 'namespace'),
    values: 'text',
    valuesObject: 'map',
    valueFiles: ['text'],
    parameters: [texts('name', 'value', 'forceString')],
    fileParameters: [texts('name', 'path')],
  },
  kustomize: { ...EDITS, namespace: 'text', images: ['text'], commonLabels: 'map', commonAnnotations: 'map' },
  directory: texts('recurse', 'include', 'exclude'),
};

/** The fields of each `spec` that bear on an environment. */
const SPECS: Readonly<Record<Subject['kind'], Shape>> = {
  Folder: 'map',
  Kustomization: {
    ...EDITS,
    ...FLUX_EDITS,
    ...texts('path', 'targetNamespace'),
    sourceRef: REFERENCE,
    decryption: 'map',
    postBuild: { substitute: 'map', substituteFrom: [texts('kind', 'name', 'optional')] },
  },
  HelmRelease: {
    ...texts('releaseName', 'targetNamespace'),
    chart: { spec: { ...texts('chart', 'version', 'valuesFile'), sourceRef: REFERENCE, valuesFiles: ['text'] } },
    chartRef: REFERENCE,
    values: 'map',
    valuesFrom: [texts('kind', 'name', 'valuesKey', 'targetPath', 'optional', 'literal')],
    postRenderers: [{ kustomize: FLUX_EDITS }],
  },
  Application: { source: SOURCE, sources: [SOURCE], destination: texts('name', 'namespace', 'server') },
  ApplicationSet: { generators: ['map'], template: 'map', goTemplate: 'text', goTemplateOptions: ['text'] },
};

const WORDS = { scalar: 'a single value', list: 'a list', map: 'a map' } as const;

const isClose = (key: string, field: string): boolean =>
  distance(key.toLowerCase(), field.toLowerCase()) <= (field.length < 10 ? 1 : 2);

function checkFields(step: Step, node: MapNode, fields: Readonly<Record<string, Shape>>, path: string): void {
  for (const [key, child] of node.entries) {
    const summary = `${step.who} has no field ${path}.${key}. The cluster drops it, or refuses the object.`;
    if (fields[key] === 'kustomize') {
      const remedy = 'Only a kustomization.yaml has it, so move the entry there.';
      step.say(misspeltField({ at: entryOriginOf(child), summary, remedy }));
      continue;
    }
    if (Object.hasOwn(fields, key)) {
      check(step, child, fields[key] as Shape, `${path}.${key}`);
      continue;
    }
    const meant = Object.keys(fields).findLast((field) => fields[field] !== 'kustomize' && isClose(key, field));
    if (!meant) continue;
    step.say(
      misspeltField({
        at: entryOriginOf(child),
        summary,
        remedy: `Did you mean ${meant}?`,
        fixes: [node.entries.has(meant) ? undefined : renameKey(child, key, meant)],
      }),
    );
  }
}

function check(step: Step, node: Node, shape: Shape, path: string): void {
  if (isNull(node) || (node.type === 'scalar' && node.parts)) return;
  const wanted = shape === 'text' ? 'scalar' : Array.isArray(shape) ? 'list' : 'map';
  if (node.type !== wanted) step.fail(node, `${path} has to be ${WORDS[wanted]}, and this is ${WORDS[node.type]}.`);
  if (typeof shape === 'string') return;
  if (node.type === 'map') checkFields(step, node, shape as Record<string, Shape>, path);
  if (node.type === 'list')
    for (const [index, item] of node.items.entries()) check(step, item, (shape as [Shape])[0], `${path}[${index}]`);
}

/** What the custom resource's schema would say. Without it, a field of the wrong shape would be passed over in silence. */
export function checkSpec(step: Step): void {
  if (step.spec) check(step, step.spec, SPECS[step.subject.kind], 'spec');
}
