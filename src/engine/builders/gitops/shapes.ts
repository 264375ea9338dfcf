import { distance } from 'fastest-levenshtein';
import { renameKey } from '../../fixes/edits.ts';
import { defineRule } from '../../model/finding.ts';
import { isNull, type MapNode, type Node } from '../../model/node.ts';
import { entryOriginOf } from '../../model/origin.ts';
import type { Step, Subject } from './step.ts';

const misspeltField = defineRule(
  'gitops-misspelt-field',
  'warning',
  'A Flux or Argo CD object has a field that its controller does not know, and that is close to one that it does.',
  'Correct the field’s name. As it is written, it has no effect.',
);

/** A text, a map of anything, a list, or a map with these fields among others. */
type Shape = 'text' | 'map' | readonly [Shape] | { readonly [field: string]: Shape };

const texts = (...fields: string[]): Record<string, Shape> =>
  Object.fromEntries(fields.map((field) => [field, 'text']));

const REFERENCE = texts('kind', 'name', 'namespace');
const EDITS = { patches: ['map'], components: ['text'], ...texts('namePrefix', 'nameSuffix') } as const;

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
    ...texts('path', 'targetNamespace'),
    sourceRef: REFERENCE,
    images: ['map'],
    decryption: 'map',
    postBuild: { substitute: 'map', substituteFrom: [texts('kind', 'name', 'optional')] },
  },
  HelmRelease: {
    ...texts('releaseName', 'targetNamespace'),
    chart: { spec: { ...texts('chart', 'version', 'valuesFile'), sourceRef: REFERENCE, valuesFiles: ['text'] } },
    chartRef: REFERENCE,
    values: 'map',
    valuesFrom: [texts('kind', 'name', 'valuesKey', 'targetPath', 'optional', 'literal')],
    postRenderers: [{ kustomize: { patches: ['map'], images: ['map'] } }],
  },
  Application: { source: SOURCE, sources: [SOURCE], destination: texts('name', 'namespace', 'server') },
  ApplicationSet: { generators: ['map'], template: 'map', goTemplate: 'text', goTemplateOptions: ['text'] },
};

const WORDS = { scalar: 'a single value', list: 'a list', map: 'a map' } as const;

const isClose = (key: string, field: string): boolean =>
  distance(key.toLowerCase(), field.toLowerCase()) <= (field.length < 10 ? 1 : 2);

function checkFields(step: Step, node: MapNode, fields: Readonly<Record<string, Shape>>, path: string): void {
  for (const [key, child] of node.entries) {
    if (Object.hasOwn(fields, key)) {
      check(step, child, fields[key] as Shape, `${path}.${key}`);
      continue;
    }
    const meant = Object.keys(fields).findLast((field) => isClose(key, field));
    if (!meant) continue;
    step.say(
      misspeltField({
        at: entryOriginOf(child),
        summary: `${step.who} has no field ${path}.${key}. The cluster drops it, or refuses the object.`,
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
