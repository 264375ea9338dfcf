import { listNode, objectNode } from '../../model/build.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, itemsAt, type MapNode, mapsAt, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { byText } from '../../model/prose.ts';
import { fieldEntry, ignored, literal, nameOf, withItems } from '../entries.ts';
import { clusterName, type Database, passwordEntry, settingEntry, settingIfSet } from './database.ts';
import { EnvList, OPERATOR, SIDECAR_ENV } from './env-list.ts';
import { postgresReleases } from './releases.ts';
import { resourcesOf } from './resources.ts';

const fieldIgnored = defineRule(
  'postgres-sidecar-field-ignored',
  'warning',
  'postgres-operator does not copy this field of a sidecar.',
  'List each variable in the sidecar’s `env`, and let its image hold its arguments.',
);

const keepsCommand = postgresReleases.change('1.14.0', 'A sidecar of the manifest keeps its command.');

export interface Sidecar {
  readonly container: MapNode;
  readonly findings: readonly Finding[];
}

function fromManifest(given: MapNode, index: number, database: Database): Sidecar {
  const name = textAt(given, 'name') || `sidecar-${index}`;
  const hasCommand = keepsCommand.in(database.releases);
  const fields = {
    name,
    image: at(given, 'image'),
    env: at(given, 'env'),
    command: hasCommand ? at(given, 'command') : undefined,
    resources: resourcesOf(at(given, 'resources'), database, false),
  };
  const remedies = {
    envFrom: 'List each name in env.',
    args: `Put them in command, which is copied from ${keepsCommand.from}.`,
    command: `Move to ${keepsCommand.from} or later.`,
  };
  const findings = Object.entries(remedies)
    .filter(([field]) => at(given, field) && !(field === 'command' && hasCommand))
    .map(([field, remedy]) =>
      fieldIgnored({
        at: headOriginOf(at(given, field)),
        summary: `The operator does not copy the ${field} of sidecar ${name} to the pod.`,
        remedy,
      }),
    );
  const lost = itemsAt(given, 'envFrom').map((entry) =>
    ignored(entry, 'The operator does not copy the envFrom of a manifest’s sidecar.'),
  );
  return { container: withItems(objectNode(fields, given), 'envFrom', [], lost), findings };
}

function fromConfiguration(database: Database): MapNode[] {
  const { config } = database;
  const resources = resourcesOf(undefined, database, false);
  const byImage = [...config.map('sidecar_docker_images')]
    .sort(([a], [b]) => byText(a, b))
    .map(([name, image]) => objectNode({ name, image, resources }, image));
  const image = config.scalar('scalyr_image');
  const env = settingIfSet('SCALYR_API_KEY', database, 'scalyr_api_key').flatMap((entry) => [
    entry,
    literal('SCALYR_SERVER_HOST', clusterName(database)),
    ...settingIfSet('SCALYR_SERVER_URL', database, 'scalyr_server_url'),
  ]);
  const scalyr =
    image.text && env.length > 0 ? [objectNode({ name: 'scalyr-sidecar', image, env: listNode(env) }, image)] : [];
  return [...mapsAt(config.node('sidecars')), ...byImage, ...scalyr];
}

/** The first sidecar of a name replaces later ones whole. */
export function sidecarsOf(database: Database): Sidecar[] {
  const all = [
    ...mapsAt(database.spec, 'sidecars').map((given, index) => fromManifest(given, index, database)),
    ...fromConfiguration(database).map((container) => ({ container, findings: [] })),
  ];
  return all.flatMap(({ container, findings }, index) => {
    const namesakes = all.filter((each) => nameOf(each.container) === nameOf(container));
    if (namesakes[0] !== all[index]) return [];
    const list = new EnvList(database.releases)
      .push(OPERATOR, [
        fieldEntry('POD_NAME', 'metadata.name'),
        fieldEntry('POD_NAMESPACE', 'metadata.namespace'),
        settingEntry('POSTGRES_USER', database, 'super_username'),
        passwordEntry('POSTGRES_PASSWORD', database, 'super_username'),
      ])
      .addIfNew(SIDECAR_ENV, mapsAt(container, 'env'));
    const replaced = namesakes
      .slice(1)
      .flatMap((each) => itemsAt(each.container, 'env'))
      .map((entry) => ignored(entry, 'An earlier sidecar of the same name replaces this one whole.', container));
    const edited = list.into(container);
    return { container: withItems(edited, 'env', list.items, replaced), findings: [...findings, ...list.findings] };
  });
}
