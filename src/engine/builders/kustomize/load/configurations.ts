import { at, entriesAt, mapsAt, type Node } from '../../../model/node.ts';
import { defaultFields, FIELD_LISTS, type FieldLists } from '../core/default-fields.ts';
import { type FieldSpec, fieldSpec, gvkAt, mergeSpecs, specsAt } from '../core/field-specs.ts';
import type { Gathered, Level } from '../core/level.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { rawAt } from '../core/resources.ts';
import { fail, type Run } from '../core/run.ts';
import { FIELD_SPECS, scalarsAt } from './kustomization.ts';
import { readSettings } from './load.ts';
import type { Fields, Shape } from './shape.ts';

const strictConfigurations = kustomizeReleases.change('5.4.0', 'An unknown field in a configuration fails.');

const CONFIGURATION: Fields = {
  ...Object.fromEntries(FIELD_LISTS.map((list) => [list, FIELD_SPECS])),
  nameReference: [{ ...FIELD_SPECS[0], fieldSpecs: FIELD_SPECS }],
};

function mergeLists(run: Run, lists: Partial<FieldLists>, incoming: Partial<FieldLists>): FieldLists {
  const merged = FIELD_LISTS.map((list) => {
    const [own = [], added = []] = [lists[list], incoming[list]];
    if (added !== own && added.length > 0) run.spend(5 * (own.length + added.length));
    return [list, mergeSpecs(own, added)];
  });
  return Object.fromEntries(merged) as FieldLists;
}

/** Merges lists into those of a level, which begins with none. Each such merge may drop specs. */
export function takeFields(run: Run, into: Gathered, fields: FieldLists): void {
  if (fields !== defaultFields(run.settings, run.caches))
    into.fields = mergeLists(run, into.hasFields ? into.fields : {}, fields);
  into.hasFields = true;
}

function listsOf(configuration: Node): Partial<FieldLists> {
  return {
    ...Object.fromEntries(FIELD_LISTS.map((list) => [list, specsAt(configuration, list)])),
    nameReference: mapsAt(configuration, 'nameReference').flatMap((entry) =>
      specsAt(entry, 'fieldSpecs').map((spec) => ({ ...spec, refersTo: gvkAt(entry) })),
    ),
  };
}

const MARKS = { annotation: 'commonAnnotations', 'label-selector': 'commonLabels', identity: 'namePrefix' } as const;

/** The fields that the OpenAPI definitions under `crds` mark with `x-kubernetes-…`. */
function listsOfDefinitions(run: Run, definitions: Node): Partial<FieldLists> {
  const lists: Record<string, FieldSpec[]> = {
    commonAnnotations: [],
    commonLabels: [],
    namePrefix: [],
    nameReference: [],
  };
  const propertiesOf = (type: string): ReadonlyMap<string, Node> => {
    const definition = at(definitions, type);
    return entriesAt(at(definition, 'Schema') ?? at(definition, 'schema'), 'properties');
  };
  const gather = (kind: string, types: readonly string[], above: string): void => {
    for (const [name, property] of propertiesOf(types[0] ?? '')) {
      run.spend(10 * types.length);
      const specAt = (path: string): FieldSpec => fieldSpec({ group: '', version: '', kind }, above + path);
      const mark = (key: string): string => rawAt(property, `x-kubernetes-${key}`);
      for (const [key, list] of Object.entries(MARKS)) {
        if (at(property, `x-kubernetes-${key}`)) lists[list]?.push(specAt(name));
      }
      const refersTo = { group: '', version: mark('object-ref-api-version'), kind: mark('object-ref-kind') };
      if (refersTo.version && refersTo.kind) {
        lists.nameReference?.push({ ...specAt(`${name}/${mark('object-ref-name-key') || 'name'}`), refersTo });
      }
      const type = rawAt(property, '$ref');
      if (type && !types.includes(type)) gather(kind, [type, ...types], `${above}${name}/`);
    }
  };
  for (const [type, definition] of entriesAt(definitions)) {
    if (definition.type !== 'map')
      fail(definition, 'crds takes OpenAPI definitions by type name.', {
        remedy: 'List a CustomResourceDefinition under resources.',
      });
    const isObject = ['apiVersion', 'kind', 'metadata'].every((field) => propertiesOf(type).has(field));
    if (isObject) gather(type.slice(type.lastIndexOf('.') + 1), [type], '');
  }
  return lists;
}

/** Adds the fields of a kustomization's `configurations` and `crds` to those that the level has. */
export function addConfigurations({ run, folder, kustomization, gathered }: Level): void {
  const read = (field: string, shape: Shape): Node[] =>
    scalarsAt(kustomization, field).flatMap((path) => {
      const file = run.file(folder, path);
      return file ? readSettings(run, file, () => shape, strictConfigurations.in(run.settings)) : [];
    });
  const own = read('configurations', CONFIGURATION).reduce(
    (lists, root) => mergeLists(run, lists, listsOf(root)),
    defaultFields(run.settings, run.caches),
  );
  takeFields(run, gathered, own);
  for (const root of read('crds', 'any'))
    gathered.fields = mergeLists(run, gathered.fields, listsOfDefinitions(run, root));
}
