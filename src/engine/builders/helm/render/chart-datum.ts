import { entriesAt, itemsAt, type Json, type Node, toJson } from '../../../model/node.ts';
import type { Releases } from '../../../model/release.ts';
import { bool, type Datum, dict, fromJson, list, str, stringList, struct } from '../../../template/datum.ts';
import type { Installed } from '../chart/dependencies.ts';
import { type Dependency, fieldOf, fieldText, goText } from '../chart/metadata.ts';
import { helm4 } from '../releases.ts';

type Fields = Readonly<Record<string, Datum>>;

const JSON_NAMES: Readonly<Record<string, string>> = {
  APIVersion: 'apiVersion',
  URL: 'url',
  ImportValues: 'import-values',
};

function isEmpty(datum: Datum): boolean {
  if (datum.kind === 'map') return datum.value.size === 0;
  return datum.kind === 'list' ? datum.value.length === 0 : !datum.value;
}

/** Helm 3 hands templates its structs, which `toYaml` prints under other names. Helm 4 makes maps of them. */
function record(type: string, fields: Fields, releases: Releases): Datum {
  if (helm4.in(releases)) return dict(Object.entries(fields));
  const json = Object.entries(fields)
    .filter(([name, datum]) => !isEmpty(datum) || name === 'IsRoot' || name === 'Repository')
    .map(
      ([name, datum]) =>
        [
          name === 'IsRoot' ? name : (JSON_NAMES[name] ?? name.replace(/^./, (first) => first.toLowerCase())),
          datum,
        ] as const,
    );
  return struct(type, fields, undefined, dict(json));
}

const textList = (texts: readonly string[], releases: Releases): Datum =>
  helm4.in(releases) ? list(texts.map((text) => str(text))) : stringList(texts);

function dependencyDatum(dependency: Dependency, releases: Releases): Datum {
  const { name, version, repository, condition, tags, alias, importValues } = dependency;
  const imports = importValues.map(
    (each): Json => (each.type === 'map' ? toJson(each) : { child: `exports.${goText(each)}`, parent: '.' }),
  );
  const fields = {
    Name: str(alias || name),
    Version: str(version),
    Repository: str(repository),
    Condition: str(condition),
    Tags: textList(tags, releases),
    Enabled: bool(true),
    ImportValues: fromJson(imports),
    Alias: str(alias),
  };
  return record('*chart.Dependency', fields, releases);
}

/** `.Chart`. The two versions keep their lines, as they are what ends up in variables. */
export function chartDatum({ chart, name, dependencies }: Installed, isRoot: boolean, releases: Releases): Datum {
  const { node } = chart.metadata;
  const text = (key: string, of: Node = node): Datum => str(fieldText(of, key));
  const traced = (key: string): Datum => str(fieldText(node, key), { node: fieldOf(node, key) });
  const texts = (key: string): Datum => textList(itemsAt(fieldOf(node, key)).map(goText), releases);
  const maintainer = (each: Node): Datum =>
    record(
      '*chart.Maintainer',
      { Name: text('name', each), Email: text('email', each), URL: text('url', each) },
      releases,
    );
  const annotations = Array.from(
    entriesAt(fieldOf(node, 'annotations')),
    ([key, each]) => [key, str(goText(each))] as const,
  );
  const fields = {
    Name: str(name),
    Home: text('home'),
    Sources: texts('sources'),
    Version: traced('version'),
    Description: text('description'),
    Keywords: texts('keywords'),
    Maintainers: list(itemsAt(fieldOf(node, 'maintainers')).map(maintainer)),
    Icon: text('icon'),
    APIVersion: str(fieldText(node, 'apiVersion') || 'v1'),
    Condition: text('condition'),
    Tags: text('tags'),
    AppVersion: traced('appVersion'),
    Deprecated: bool(fieldText(node, 'deprecated') === 'true'),
    Annotations: dict(annotations, 'map[string]string'),
    KubeVersion: text('kubeVersion'),
    Dependencies: list(dependencies.map((each) => dependencyDatum(each, releases))),
    Type: text('type'),
    IsRoot: bool(isRoot),
  };
  return record('struct { chart.Metadata; IsRoot bool }', fields, releases);
}
