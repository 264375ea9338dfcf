import { stringNode } from '../../model/build.ts';
import type { ApiObject } from '../../model/cluster.ts';
import { at, entriesAt, itemsAt, type Node, type Scalar, textAt, textOf } from '../../model/node.ts';
import type { Releases } from '../../model/release.ts';
import { defaultsOf, isSection, sectionOf } from './defaults.ts';
import { postgresReleases } from './releases.ts';

const failsafeRenamed = postgresReleases.change(
  '1.10.0',
  'In an OperatorConfiguration, failsafe_mode is renamed to enable_patroni_failsafe_mode.',
);

/** The CRD fills these where they are absent, and the operator does not mend an empty one. */
const MAY_BE_EMPTY = new Set(['secret_name_template', 'scalyr_server_url']);

const isEmpty = (node: Node): boolean =>
  node.type === 'scalar' ? textOf(node) === '' : itemsAt(node).length + entriesAt(node).size === 0;

/** The settings of an OperatorConfiguration, each with the section in which it stands. */
export function nestedEntries({ node }: ApiObject): { key: string; child: Node; section: string }[] {
  return [...entriesAt(node, 'configuration')].flatMap(([name, top]) =>
    isSection(name)
      ? Array.from(entriesAt(top), ([key, child]) => ({ key, child, section: name }))
      : { key: name, child: top, section: '' },
  );
}

function nestedSettings(object: ApiObject, releases: Releases): Map<string, Node> {
  const configuration = at(object.node, 'configuration');
  const settings = new Map<string, Node>();
  for (const { key, child, section } of nestedEntries(object)) {
    if (section === sectionOf(key) && at(child) && (!isEmpty(child) || MAY_BE_EMPTY.has(key))) settings.set(key, child);
  }
  const failsafe = at(configuration, 'patroni', 'failsafe_mode');
  if (!failsafeRenamed.in(releases)) {
    settings.delete('enable_patroni_failsafe_mode');
    if (failsafe) settings.set('enable_patroni_failsafe_mode', failsafe);
  }
  if (!at(configuration, 'kubernetes')) settings.set('secret_name_template', stringNode('', configuration));
  return settings;
}

/** The operator's settings, from an OperatorConfiguration or a ConfigMap. The two are never merged. */
export class Config {
  readonly object: ApiObject | undefined;
  readonly isFlat: boolean;
  readonly #given: ReadonlyMap<string, Node>;
  readonly #defaults: ReadonlyMap<string, string>;

  /** `fromEnv` has the settings that the operator's own environment overrides. */
  constructor(object: ApiObject | undefined, releases: Releases, fromEnv: Iterable<readonly [string, Node]> = []) {
    this.object = object;
    this.isFlat = object?.kind !== 'OperatorConfiguration';
    const given = object && !this.isFlat ? nestedSettings(object, releases) : entriesAt(object?.node, 'data');
    this.#given = new Map([...given, ...fromEnv]);
    this.#defaults = defaultsOf(releases);
  }

  node(key: string): Node | undefined {
    return this.#given.get(key);
  }

  /** As a string node that points at the setting, where there is one. */
  scalar(key: string): Scalar {
    const node = this.node(key);
    if (node?.type === 'scalar' && typeof node.value === 'string') return node;
    return stringNode(node ? (textAt(node) ?? '') : (this.#defaults.get(key) ?? ''), node);
  }

  text(key: string): string {
    return textOf(this.scalar(key));
  }

  isOn(key: string): boolean {
    const node = this.node(key);
    return (node?.type === 'scalar' && node.value === true) || /^(1|t|T|true|True|TRUE)$/.test(this.text(key));
  }

  /** For a switch that is neither on nor off where a ConfigMap leaves it empty. */
  isOff(key: string): boolean {
    return this.text(key) !== '' && !this.isOn(key);
  }

  list(key: string): string[] {
    const node = this.node(key);
    if (node?.type === 'list') return node.items.map((item) => textAt(item) ?? '');
    return this.text(key) ? this.text(key).split(',') : [];
  }

  map(key: string): Map<string, Scalar> {
    const node = this.node(key);
    if (node?.type === 'map') return stringsOf(node);
    // A comma between quotes does not end a pair, and the quotes stay.
    const pairs = this.text(key).match(/(?:"[^"]*"|'[^']*'|[^,])+/g) ?? [];
    return new Map(
      pairs.map((pair) => {
        const [name = '', value = ''] = pair.trim().split(':');
        return [name, stringNode(value, node)];
      }),
    );
  }
}

export const stringsOf = (map: Node | undefined): Map<string, Scalar> =>
  new Map(Array.from(entriesAt(map), ([key, value]) => [key, stringNode(textAt(value) ?? '', value)]));
