import { KINDS, NEWEST_SCHEMA } from '../../../api-server/schema.generated.ts';
import type { Manifest } from '../../../model/manifest.ts';
import { itemsAt, textAt } from '../../../model/node.ts';
import type { Span } from '../../../model/origin.ts';
import { isAtLeast, type Releases } from '../../../model/release.ts';
import { type Datum, fromJson, type Method, str, stringList, struct, typed } from '../../../template/datum.ts';
import { simple } from '../../../template/function.ts';
import { helm4, helmReleases } from '../releases.ts';

const dropsVendorSuffix = helmReleases.change('3.19.0', '.Capabilities.KubeVersion loses a suffix such as -gke.1.');
const keepsVendorSuffix = helmReleases.change('4.1.0', '.Capabilities.KubeVersion keeps its suffix again.');

/** The minor release of Kubernetes whose client library Helm has, from each release of Helm on. Newest first. */
const CLIENTS: readonly (readonly [string, number])[] = [
  ['4.2', 36],
  ['4.1', 35],
  ['4.0', 34],
  ['3.21.2', 36],
  ['3.20', 35],
];

function clientOf(helm: string): number {
  return CLIENTS.find(([from]) => isAtLeast(helm, from))?.[1] ?? 15 + Number(helm.split('.')[1] ?? 19);
}

/** In Helm's order. `28-` or `-35` after a version are the minor releases of the client that know it. */
const GROUPS = `admissionregistration.k8s.io v1 v1alpha1:26- v1beta1
  internal.apiserver.k8s.io v1alpha1
  apps v1 v1beta1 v1beta2
  authentication.k8s.io v1 v1alpha1:26- v1beta1
  authorization.k8s.io v1 v1beta1
  autoscaling v1 v2 v2beta1:-35 v2beta2:-35
  batch v1 v1beta1
  certificates.k8s.io v1 v1beta1 v1alpha1:27-
  coordination.k8s.io v1alpha1:31-31 v1alpha2:32- v1beta1 v1
  discovery.k8s.io v1 v1beta1
  events.k8s.io v1 v1beta1
  extensions v1beta1
  flowcontrol.apiserver.k8s.io v1alpha1:-28 v1:29- v1beta1 v1beta2 v1beta3:26-
  networking.k8s.io v1 v1alpha1:25-33 v1beta1
  node.k8s.io v1 v1alpha1 v1beta1
  policy v1 v1beta1
  rbac.authorization.k8s.io v1 v1beta1 v1alpha1
  resource.k8s.io v1:34- v1beta2:33- v1beta1:32- v1alpha3:31- v1alpha2:27-30 v1alpha1:26-26
  scheduling.k8s.io v1alpha1:-35 v1alpha2:36- v1beta1 v1
  storage.k8s.io v1beta1 v1 v1alpha1
  storagemigration.k8s.io v1alpha1:30-34 v1beta1:35-
  apiextensions.k8s.io v1beta1 v1`;

/** With no cluster: the group versions that Helm's client library knows, and no kinds. */
function builtInVersions(client: number): string[] {
  const known = GROUPS.split('\n').flatMap((line) => {
    const [group, ...versions] = line.trim().split(' ');
    return versions.flatMap((each) => {
      const [version, first, last] = each.split(/[:-]/);
      return client >= Number(first || 0) && client <= Number(last || client) ? [`${group}/${version}`] : [];
    });
  });
  return ['v1', ...known];
}

/** What a cluster of a release serves by default, with the custom resources that the files define. */
function servedVersions(minor: string, present: readonly Manifest[]): string[] {
  const builtIn = Object.entries(KINDS)
    .filter(
      ([type, [first, last]]) =>
        !/v\d+(?:alpha|beta)/.test(type) &&
        (first === '1.29' || isAtLeast(minor, first)) &&
        (last === NEWEST_SCHEMA || isAtLeast(last, minor)),
    )
    .map(([type]) => type);
  const custom = present
    .filter(({ node }) => textAt(node, 'kind') === 'CustomResourceDefinition')
    .flatMap(({ node }) =>
      itemsAt(node, 'spec', 'versions').map(
        (version) =>
          `${textAt(node, 'spec', 'group')}/${textAt(version, 'name')} ${textAt(node, 'spec', 'names', 'kind')}`,
      ),
    );
  return [...new Set([...builtIn, ...custom].flatMap((type) => [type.replace(/ .*/, ''), type.replace(' ', '/')]))];
}

export interface KubeVersion {
  /** What templates print. */
  readonly version: string;
  /** Its numbers alone, which `kubeVersion` in `Chart.yaml` is held against. */
  readonly numbers: string;
}

/** Nothing for text that is no version. Without any, Helm assumes the release of its client library. */
export function kubeVersionOf(text: string | undefined, releases: Releases): KubeVersion | undefined {
  const given = text ?? `1.${clientOf(helmReleases.chosen(releases))}.0`;
  const [, numbers, suffix] = /^\s*v?(\d+(?:\.\d+)+)(.*)$/.exec(given) ?? [];
  if (!numbers) return undefined;
  const hasSuffix = !dropsVendorSuffix.in(releases) || keepsVendorSuffix.in(releases);
  return { version: `v${numbers}${hasSuffix ? suffix : ''}`, numbers: `v${numbers}` };
}

export interface Cluster {
  readonly kube: KubeVersion;
  readonly apiVersions: readonly string[];
}

/** `present` are the cluster's objects, where Helm asks a cluster. */
export function apiVersionsOf(kube: KubeVersion, releases: Releases, present?: readonly Manifest[]): string[] {
  if (present) return servedVersions(kube.numbers.slice(1).split('.', 2).join('.'), present);
  return builtInVersions(clientOf(helmReleases.chosen(releases)));
}

/** The Go package of Helm's own types, which `%T` and error messages print. */
export const packageOf = (releases: Releases): string => (helm4.in(releases) ? 'common' : 'chartutil');

const giving = (text: string): Method => ({ parameters: '', call: () => str(text) });

/** `asked` gets each API version that a template asks about, with the first text that does. */
export function capabilitiesDatum(
  { kube, apiVersions }: Cluster,
  releases: Releases,
  asked: Map<string, Span | undefined>,
): Datum {
  const [major = '', minor = ''] = kube.numbers.slice(1).split('.');
  const helm = helmReleases.chosen(releases);
  const version = `v${helm}${'.0'.repeat(3 - helm.split('.').length)}`;
  const has = simple('string', function (name: string) {
    if (!asked.has(name)) asked.set(name, this.at);
    return apiVersions.includes(name);
  });
  const build = { Version: str(version), GitCommit: str(''), GitTreeState: str('clean'), GoVersion: str('') };
  return struct(`*${packageOf(releases)}.Capabilities`, {
    KubeVersion: struct(
      `${packageOf(releases)}.KubeVersion`,
      { Version: str(kube.version), Major: str(major), Minor: str(minor) },
      { GitVersion: giving(kube.version), String: giving(kube.numbers) },
    ),
    APIVersions: typed(stringList(apiVersions), `${packageOf(releases)}.VersionSet`, { Has: has }),
    HelmVersion: struct('version.BuildInfo', build, undefined, fromJson({ version, git_tree_state: 'clean' })),
  });
}
