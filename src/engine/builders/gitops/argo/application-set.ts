import { mapNode, objectNode, stringNode, withEntry } from '../../../model/build.ts';
import { isSame } from '../../../model/is-same.ts';
import type { Manifest } from '../../../model/manifest.ts';
import { at, itemsAt, type MapNode, mapAt, scalarAt, textAt } from '../../../model/node.ts';
import { counted } from '../../../model/prose.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readEmbedded } from '../../../read/documents.ts';
import type { Step } from '../step.ts';
import { Generators, kindOf } from './generators.ts';
import { mergePatch } from './overrides.ts';
import { merged } from './parameters.ts';
import { Renderer } from './template.ts';

function withTemplatePatch(step: Step, application: MapNode, element: MapNode, renderer: Renderer): MapNode {
  const text = scalarAt(step.spec, 'templatePatch');
  const { root, problem } = (text && readEmbedded(renderer.scalar(text, element), kubectlDialect)[0]) ?? {};
  if (problem) step.fail(text, `Its templatePatch gives no valid YAML. ${problem.text}`);
  if (root?.type !== 'map') return application;
  const patched = mergePatch(application, root, `The templatePatch of ${step.who} replaces it.`);
  return withEntry(patched, ['spec', 'project'], at(application, 'spec', 'project'));
}

function applicationOf(step: Step, template: MapNode, element: MapNode, renderer: Renderer): MapNode {
  const rendered = withTemplatePatch(step, renderer.node(template, element) as MapNode, element, renderer);
  if (!textAt(rendered, 'metadata', 'name'))
    step.fail(at(template, 'metadata') ?? template, 'Its template gives an Application no name.');
  const type = objectNode({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' }, template);
  const namespace = at(step.subject.node, 'metadata', 'namespace') ?? stringNode(step.subject.namespace, template);
  return withEntry(mapNode([...type.entries, ...rendered.entries], template), ['metadata', 'namespace'], namespace);
}

/** The ApplicationSet controller: one Application for each element of each generator. */
export function deployApplicationSet(step: Step): readonly Manifest[] {
  const { spec, outcome } = step;
  outcome.systems.add('argo-cd');
  const common = mapAt(spec, 'template') ?? step.fail(spec, 'It has no template.');
  if (!at(spec, 'generators')) step.fail(spec, 'It has no generators.');
  const renderer = new Renderer(step);
  const generators = new Generators(step, renderer);
  // An Application that comes out as it did last time stays the same node, and so is not built again.
  const made = step.context.caches.weak<MapNode, ReadonlyMap<string, MapNode>>(deployApplicationSet);
  const before = made.get(common);
  const byName = new Map<string, MapNode>();
  for (const generator of itemsAt(spec, 'generators')) {
    const own = mapAt(kindOf(generator)?.[1], 'template');
    const template = own ? merged(common, own, true) : common;
    for (const element of generators.elementsOf(generator) ?? []) {
      const application = applicationOf(step, template, element, renderer);
      const name = textAt(application, 'metadata', 'name') ?? '';
      const earlier = before?.get(name);
      if (!byName.has(name)) byName.set(name, earlier && isSame(earlier, application) ? earlier : application);
      else {
        const more = {
          summary: `${step.who} makes two Applications named ${name}, and creates only the first.`,
          remedy: 'Put what tells the elements apart into metadata.name.',
        };
        step.say(step.failure(at(template, 'metadata', 'name'), '', more));
      }
    }
  }
  made.set(common, byName);
  outcome.detail = counted(byName.size, 'Application');
  return Array.from(byName.values(), (node) => ({ node }));
}
