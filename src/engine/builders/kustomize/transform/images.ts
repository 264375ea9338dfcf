import { type Node, scalarAt } from '../../../model/node.ts';
import { mapChildren } from '../core/edit.ts';
import { editFields, type FieldSpec, specsFor } from '../core/field-specs.ts';
import type { Level } from '../core/level.ts';
import { isLiteral, searcher } from '../core/regex.ts';
import { kustomizeReleases, mergedSources } from '../core/releases.ts';
import { rawAt } from '../core/resources.ts';
import { typed } from '../core/scalars.ts';

const tagAndDigest = kustomizeReleases.change('4.5.3', 'An image may have, and get, both a tag and a digest.');

const matchesDigests = kustomizeReleases.change('3.1.0', 'images also matches an image that is pinned by digest.');

const TAG = ':[\\w.{}-]*';

function rewritten(image: string, item: Node, mayHaveBoth: boolean): string {
  const slash = Math.max(0, image.indexOf('/'));
  const [, rest = '', oldTag = '', oldDigest = ''] = /^([^:@]*):?([^@]*)@?(.*)$/s.exec(image.slice(slash)) ?? [];
  const [newTag, newDigest, suffix] = ['newTag', 'digest', 'tagSuffix'].map((field) => rawAt(item, field));
  let [tag, digest]: (string | undefined)[] = [oldTag, oldDigest];
  if (newTag || newDigest) [tag, digest] = [newDigest && !mayHaveBoth ? '' : newTag, newDigest];
  else if (suffix) [tag, digest] = [oldTag + suffix, ''];
  return (rawAt(item, 'newName') || image.slice(0, slash) + rest) + (tag && `:${tag}`) + (digest && `@${digest}`);
}

/** One item of `images`. `done` holds what earlier items wrote, which old releases do not match again. */
export function setImage(
  { run, gathered }: Level,
  item: Node,
  specs: readonly FieldSpec[],
  done = new Set<Node>(),
): void {
  const step = run.quietStep(item);
  const withoutContainers = run.caches.weak<Node, true>(setImage);
  const name = rawAt(item, 'name');
  const hint = name.split('.').every(isLiteral) ? (name.split('.').at(-1) ?? '') : '';
  const tail = tagAndDigest.in(run.settings)
    ? `(${TAG})?(@sha256${TAG})?`
    : `${matchesDigests.in(run.settings) ? '(@sha256)?' : ''}(${TAG})?`;
  const matches = searcher(run, `^${name}${tail}$`, scalarAt(item, 'name') ?? item);
  const set = (field: Node): Node => {
    const image = rawAt(field);
    if (field.type !== 'scalar' || done.has(field) || !image.includes(hint) || !matches(image)) return field;
    const text = rewritten(image, item, tagAndDigest.in(run.settings));
    const written = typed(run, { ...field, text }, 'any');
    if (!mergedSources.in(run.settings)) done.add(written);
    return written;
  };
  let lists = 0;
  const walk = <N extends Node>(node: N): N => {
    if (node.type === 'scalar' || withoutContainers.has(node)) return node;
    const before = lists;
    const result = mapChildren(node, (child, key) => {
      if (child.type !== 'list' || (key !== 'containers' && key !== 'initContainers')) return walk(child);
      lists += 1;
      return mapChildren(walk(child), (container) =>
        mapChildren(container, (field, name) => (name === 'image' ? set(field) : field)),
      );
    });
    if (lists === before) withoutContainers.set(node, true);
    return result;
  };
  for (const resource of gathered.resources.all) {
    if (resource.id.kind === 'CustomResourceDefinition') continue;
    // kustomize goes over the usual fields a second time, which doubles a tagSuffix.
    const again = mergedSources.in(run.settings) ? specsFor(specs, resource.id) : [];
    const node = again.reduce(
      (object, spec) => editFields(step, object, spec, (field) => field && set(field)),
      walk(resource.node),
    );
    gathered.resources.update(resource, node);
  }
}
