import { defineRule, type Finding, inputLimit } from '../../../model/finding.ts';
import type { ValuesSwitch } from '../../../model/helm-summary.ts';
import { at, entriesAt, isNull, type MapNode, type Node, textAt } from '../../../model/node.ts';
import { headOriginOf, type Origin, originIn, originOf, placeOf, type SourceText } from '../../../model/origin.ts';
import { byText } from '../../../model/prose.ts';
import type { Releases } from '../../../model/release.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import type { Document } from '../../../read/document.ts';
import { readDocuments } from '../../../read/documents.ts';
import { unwrap } from '../../../read/read-manifests.ts';
import { LimitError } from '../../../template/error.ts';
import { readTraced } from '../../../template/read-traced.ts';
import { type Budget, payForSigns } from '../../../template/rendered-text.ts';
import { PieceIndex, piece, type TracedText } from '../../../template/traced-text.ts';
import type { ChartRequest } from '../../chart-renderer.ts';
import { type Installed, placedCharts } from '../chart/dependencies.ts';
import { switchesOf, switchesText } from '../explain/switches.ts';
import { HelmFailure } from '../failure.ts';
import { helm4, helmReleases } from '../releases.ts';
import { isFromUser, type ReleaseValues } from '../values/release-values.ts';
import type { Output, Run } from './run-templates.ts';

const invalidOutput = defineRule(
  'helm-invalid-output',
  'error',
  'What a template prints is no YAML, or no Kubernetes object.',
  'Check the template’s indentation at that line, and whether the value needs `quote`.',
);

const endStays = helmReleases.change(
  '4.2.0',
  'The white space at the end of a template stays, and so counts in a last block of text that keeps its line ends.',
);

const INSTALL_ORDER =
  `PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget
  ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition
  ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service
  DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass
  Ingress APIService`.split(/\s+/);
const INSTALL_ORDER_4 = [...INSTALL_ORDER, 'MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'];

const HOOK_EVENT = /^(?:(?:pre|post)-(?:install|delete|upgrade|rollback)|test|test-success)$/;

const STEPS_FOR_DOCUMENT = 100;

/** One object that a chart makes. */
export interface ChartObject {
  readonly node: MapNode;
  /** The template that printed it, as Helm names it. */
  readonly template: string;
}

/** Helm cuts at each line that begins with `---`, whatever follows on it, and trims what is between. */
function splitOutput({ text, pieces }: TracedText, keepsEnd: boolean, budget: Budget): TracedText[] {
  const first = text.search(/\S/);
  if (first < 0) return [];
  const index = new PieceIndex(pieces);
  const documents: TracedText[] = [];
  for (let start = first + (text.startsWith('---', first) ? 3 : 0); start < text.length; ) {
    const found = text.indexOf('\n---', start);
    const end = found < 0 ? text.length : found;
    const untrimmed = text.slice(start, end).trimStart();
    const own = keepsEnd && found < 0 ? untrimmed : untrimmed.trimEnd();
    const from = end - untrimmed.length;
    budget.spend(own ? STEPS_FOR_DOCUMENT : 4);
    const body = index.slice(from, from + own.length);
    // The branches that were skipped at its end stay with it. The first of them are in both slices.
    while (body.at(-1)?.text === '') body.pop();
    const rest = index.slice(from + own.length, end).filter((each) => each.text === '');
    if (own) documents.push({ text: `${own}\n`, pieces: body.concat(rest, piece('\n', 'layout')) });
    start = end + 4;
  }
  return documents;
}

/** Helm reads each document's kind, name and annotations, and fails where it cannot. */
function rootOf(
  { root, problem }: Document,
  name: string,
  source: SourceText,
  suspects: readonly ValuesSwitch[] = [],
): Node | undefined {
  const fallback = (): Origin => originIn(source, 0, 0);
  if (problem?.kind === 'limit')
    throw new HelmFailure(
      inputLimit({ at: originOf(problem) ?? fallback(), summary: `What ${name} prints is refused. ${problem.text}` }),
    );
  const isWrong = (node: Node | undefined, type: Node['type']): boolean =>
    !!node && !isNull(node) && node.type !== type;
  const wrong = [
    ...[root, at(root, 'metadata'), at(root, 'metadata', 'annotations')].filter((node) => isWrong(node, 'map')),
    ...[at(root, 'metadata', 'name'), ...entriesAt(root, 'metadata', 'annotations').values()].filter((node) =>
      isWrong(node, 'scalar'),
    ),
  ][0];
  if (!problem && !wrong) return isNull(root) ? undefined : root;
  throw new HelmFailure(
    invalidOutput({
      at: (problem ? originOf(problem) : headOriginOf(wrong)) ?? fallback(),
      summary: problem
        ? `What ${name} prints is no YAML. ${problem.text}${suspects.length > 0 ? ` The line prints ${switchesText(suspects)}.` : ''}`
        : `What ${name} prints has a ${wrong?.type === 'scalar' ? 'text' : wrong?.type} where Helm expects something else.`,
      remedy:
        suspects.length > 0
          ? 'Check that the chart takes a value of this form there, and whether it needs quotes of its own.'
          : problem && 'Check the indentation here, and whether a value needs quote.',
      related: suspects.flatMap((each) => placeOf(each) ?? []),
      realError: `YAML parse error on ${name}`,
    }),
  );
}

/** A few characters of a template can print millions of values, so reading them counts among its steps. */
function mapsIn({ name, source, text }: Output, release: ReleaseValues, keepsEnd: boolean, budget: Budget): MapNode[] {
  try {
    payForSigns(text.text, 3, budget);
    return splitOutput(text, keepsEnd, budget)
      .map((printed) => {
        const document = readTraced(printed, kubectlDialect, undefined, budget);
        const values = document.suspects.filter((node) => isFromUser(release, node));
        return rootOf(document, name, source, switchesOf(release, [{ values, missing: [] }]));
      })
      .filter((node) => node?.type === 'map');
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    const summary = `What ${name} prints is refused. ${error.message}`;
    throw new HelmFailure(inputLimit({ at: originIn(source, 0, 0), summary }));
  }
}

function byKind(releases: Releases): (a: ChartObject, b: ChartObject) => number {
  const order = helm4.in(releases) ? INSTALL_ORDER_4 : INSTALL_ORDER;
  const rankOf = (kind: string): number => (order.includes(kind) ? order.indexOf(kind) : order.length);
  return (a, b) => {
    const [first = '', second = ''] = [textAt(a.node, 'kind'), textAt(b.node, 'kind')];
    return rankOf(first) - rankOf(second) || byText(first, second);
  };
}

/** The files of each chart's `crds` folder, which are no templates. */
function crdsOf(root: Installed): ChartObject[] {
  return placedCharts(root).flatMap(({ installed: { chart, name } }) =>
    [...chart.files]
      .filter(([path]) => /^crds\/.*\.(?:ya?ml|json)$/i.test(path))
      .flatMap(([path, source]) =>
        readDocuments(source.file, source.text, kubectlDialect).flatMap((document) => {
          const node = rootOf(document, path, source);
          return node?.type === 'map' ? [{ node, template: `${name}/${path}` }] : [];
        }),
      ),
  );
}

function withoutUntyped(objects: readonly ChartObject[], findings: Finding[]): ChartObject[] {
  return objects.flatMap(({ node, template }) =>
    unwrap(node).flatMap((item) => {
      const missing = ['apiVersion', 'kind'].filter((key) => !textAt(item, key));
      if (item.type === 'map' && missing.length === 0) return [{ node: item, template }];
      findings.push(
        invalidOutput({
          at: headOriginOf(item),
          summary: `${template} prints a document with no ${missing.join(' and no ')}, which helm install refuses.`,
          realError: missing.map((key) => `${key} not set`).join(', '),
        }),
      );
      return [];
    }),
  );
}

/** The objects in the order of `helm template`: definitions from `crds`, the others by kind, and then the hooks. */
export function readOutput(
  { outputs, budget }: Run,
  release: ReleaseValues,
  { includeCrds, skipHooks, skipTests }: ChartRequest,
  releases: Releases,
): { objects: ChartObject[]; findings: Finding[] } {
  const ordinary: ChartObject[] = [];
  const hooks: ChartObject[] = [];
  for (const output of outputs.toSorted((a, b) => byText(a.name, b.name))) {
    const { name } = output;
    for (const node of mapsIn(output, release, endStays.in(releases), budget)) {
      const hook = entriesAt(node, 'metadata', 'annotations').get('helm.sh/hook');
      const events = (textAt(hook) ?? '').split(',').map((event) => event.trim().toLowerCase());
      const isSkipped = skipHooks || (skipTests && events.some((event) => event.startsWith('test')));
      if (!hook) ordinary.push({ node, template: name });
      else if (!isSkipped && events.every((event) => HOOK_EVENT.test(event))) hooks.push({ node, template: name });
    }
  }
  const findings: Finding[] = [];
  const sorted = [
    ...(includeCrds ? crdsOf(release.installed) : []),
    ...ordinary.sort(byKind(releases)),
    ...hooks.sort(byKind(releases)),
  ];
  return { objects: withoutUntyped(sorted, findings), findings };
}
