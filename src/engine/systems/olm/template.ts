import { mapNode, objectNode, stringNode, withEntry } from '../../model/build.ts';
import type { Cluster } from '../../model/cluster.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import {
  at,
  entriesAt,
  itemsAt,
  type MapNode,
  mapAt,
  mapsAt,
  type Node,
  type Scalar,
  textAt,
} from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import type { Releases } from '../../model/release.ts';
import { unknown } from '../../model/value.ts';
import { credited, literal, nameOf, withItems } from '../entries.ts';
import { withConfigEnvFrom } from './env-from.ts';
import { csvNameOf, type Installation } from './installations.ts';
import { checkRepeats, type Merge, mergesWhole, mergeValues, mergeWhole } from './merge-env.ts';
import { FROM_CSV, FROM_OLM, type Overrides } from './overrides.ts';
import { olmReleases } from './releases.ts';

const resourcesErased = defineRule(
  'olm-resources-erased',
  'warning',
  'An old OLM erases the resources that a `resourceFieldRef` reads.',
  'Repeat the resources in the Subscription’s `config.resources`.',
);

const replacesResources = olmReleases.change(
  '0.15.0',
  'config.resources replaces each container’s resources, and erases them where it is absent. A deployment that serves a webhook or an API loses its pod template’s annotations.',
);
const addsProperties = olmReleases.change('0.17.0', 'Pods carry the annotation operatorframework.io/properties.');
const csvLeads = olmReleases.change(
  '0.18.0',
  'The CSV’s annotations beat the pod template’s, and an absent config.resources leaves the CSV’s resources alone.',
);
const serversKeepAnnotations = olmReleases.change(
  '0.18.3',
  'A deployment that serves a webhook or an API keeps its pod template’s annotations.',
);
const readsAnnotations = olmReleases.change(
  '0.27.0',
  'config.annotations fills in keys that the CSV and the pod template lack.',
);

/** What OLM knows when it turns the deployments of one CSV into Deployments. */
export interface Installer extends Installation {
  readonly cluster: Cluster;
  readonly overrides: Overrides;
  readonly groupAnnotations: Readonly<Record<string, Scalar>>;
}

const configAt = ({ subscription }: Installation, key: string): Node | undefined =>
  at(subscription?.node, 'spec', 'config', key);

function annotationsOf(template: MapNode, installer: Installer, isServer: boolean): MapNode {
  const {
    csv,
    groupAnnotations,
    cluster: { settings },
  } = installer;
  const unknownWhere = (isThere: boolean, key: string): [string, Node][] =>
    isThere ? [[key, stringNode(unknown(`annotation ${key}`))]] : [];
  const ofCsv = [
    ...unknownWhere(addsProperties.in(settings), 'operatorframework.io/properties'),
    ...entriesAt(csv?.node, 'metadata', 'annotations'),
    ...Object.entries(groupAnnotations),
  ];
  const losesOwn = isServer && replacesResources.in(settings) && !serversKeepAnnotations.in(settings);
  const own = [
    ...(losesOwn ? [] : entriesAt(template, 'metadata', 'annotations')),
    ...unknownWhere(isServer, 'olmcahash'),
  ];
  const fallbacks = readsAnnotations.in(settings) ? entriesAt(configAt(installer, 'annotations')) : [];
  return mapNode([...fallbacks, ...(csvLeads.in(settings) ? [...own, ...ofCsv] : [...ofCsv, ...own])]);
}

function withResources(
  container: MapNode,
  given: Node | undefined,
  { items, findings }: Merge,
  releases: Releases,
): MapNode {
  if (!replacesResources.in(releases) || (!given && csvLeads.in(releases))) return container;
  const own = at(container, 'resources');
  const reader = items.find((entry) => at(entry, 'valueFrom', 'resourceFieldRef'));
  if (!given && own && reader) {
    const variable = nameOf(reader);
    const summary = `${variable} does not see these resources. Before ${csvLeads.from}, OLM erases them unless the Subscription has config.resources.`;
    findings.push(
      resourcesErased({ at: headOriginOf(own), summary, remedy: 'Repeat them in config.resources.', variable }),
    );
  }
  return withEntry(container, 'resources', given ?? objectNode({}));
}

/** Volumes and their mounts matter here because a missing one blocks the pod. */
function withNamedItems(parent: MapNode, key: string, installer: Installer): MapNode {
  const added = itemsAt(configAt(installer, key));
  const kept = itemsAt(parent, key).filter((item) => !added.some((each) => nameOf(each) === nameOf(item)));
  return added.length > 0 ? withItems(parent, key, [...kept, ...added]) : parent;
}

function editContainer(container: MapNode, merge: Merge, installer: Installer): MapNode {
  const { csv, subscription, overrides, cluster } = installer;
  if (mergesWhole.in(cluster.settings)) {
    const csvName = csv?.name ?? (subscription && csvNameOf(subscription)) ?? unknown('name of the CSV');
    const condition = literal('OPERATOR_CONDITION_NAME', csvName, at(csv?.node, 'metadata', 'name'));
    mergeWhole(merge, overrides.entries);
    checkRepeats(merge, csv !== undefined);
    mergeWhole(merge, [credited(condition, FROM_OLM, 'OLM itself')]);
  } else {
    mergeValues(merge, overrides.entries, cluster.settings);
  }
  // An entry that is no map stays, for the API server to refuse.
  const malformed = itemsAt(container, 'env').filter(({ type }) => type !== 'map');
  let edited = withItems(container, 'env', [...merge.items, ...malformed], merge.lost);
  if (subscription) edited = withConfigEnvFrom(edited, subscription, merge, cluster);
  edited = withResources(edited, configAt(installer, 'resources'), merge, cluster.settings);
  return withNamedItems(edited, 'volumeMounts', installer);
}

export interface Edited {
  readonly template: MapNode;
  readonly findingsByContainer: ReadonlyMap<string, readonly Finding[]>;
}

/** Init containers get nothing but the annotations. `isServer`: the deployment serves a webhook or an API. */
export function editTemplate(template: MapNode, subject: string, isServer: boolean, installer: Installer): Edited {
  const { csv, overrides } = installer;
  const findingsByContainer = new Map<string, Finding[]>();
  const containers = mapsAt(template, 'spec', 'containers').map((container, index) => {
    const merge: Merge = {
      items: mapsAt(container, 'env').map((entry) =>
        entry.writer ? entry : credited(entry, FROM_CSV, `the env of CSV ${csv?.name}`),
      ),
      lost: [...overrides.lost],
      findings: [...overrides.findings],
      errorPrefix: `${subject} is invalid: spec.template.spec.containers[${index}]`,
    };
    findingsByContainer.set(textAt(container, 'name') ?? '', merge.findings);
    return editContainer(container, merge, installer);
  });
  const spec = withNamedItems(
    withItems(mapAt(template, 'spec') ?? objectNode({}), 'containers', containers),
    'volumes',
    installer,
  );
  const annotated = withEntry(template, ['metadata', 'annotations'], annotationsOf(template, installer, isServer));
  return { template: withEntry(annotated, 'spec', spec), findingsByContainer };
}
