import type { ApiObject, Cluster } from '../../model/cluster.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { CSV, SUBSCRIPTION } from './types.ts';

const paired = defineRule(
  'olm-paired',
  'info',
  'A Subscription was paired with a CSV that its status does not name.',
  'If the pair is wrong, add the Subscription as the cluster has it, with its `status`.',
);
const csvNotProvided = defineRule(
  'olm-csv-not-provided',
  'warning',
  'A Subscription’s ClusterServiceVersion is not among the files.',
  'Add the output of `kubectl get csv NAME -o yaml` to the files.',
);

/** An operator in one namespace. It has a CSV, a Subscription or both. */
export interface Installation {
  readonly namespace: string;
  readonly csv?: ApiObject;
  readonly subscription?: ApiObject;
}

const isFromBundle = ({ node }: ApiObject): boolean =>
  (textAt(node, 'metadata', 'namespace') || 'placeholder') === 'placeholder';

/** OLM puts a copy in every target namespace. Copies deploy nothing. */
const isCopy = ({ node }: ApiObject): boolean =>
  textAt(node, 'status', 'reason') === 'Copied' || at(node, 'metadata', 'labels', 'olm.copiedFrom') !== undefined;

export const csvNameOf = ({ node }: ApiObject): string | undefined =>
  textAt(node, 'status', 'installedCSV') || textAt(node, 'status', 'currentCSV') || textAt(node, 'spec', 'startingCSV');

function csvOf({ node }: ApiObject, csvs: readonly ApiObject[], isOnlySubscription: boolean): ApiObject | undefined {
  const named = (...path: string[]): ApiObject | undefined => csvs.find(({ name }) => name === textAt(node, ...path));
  if (textAt(node, 'status', 'installedCSV')) return named('status', 'installedCSV');
  return (
    named('status', 'currentCSV') ??
    named('spec', 'startingCSV') ??
    csvs.find(({ name }) => name.startsWith(`${textAt(node, 'spec', 'name')}.`)) ??
    (isOnlySubscription && csvs.length === 1 ? csvs[0] : undefined)
  );
}

function pairingFinding(subscription: ApiObject, csv: ApiObject | undefined): Finding[] {
  const { node, name, namespace } = subscription;
  const place = headOriginOf(at(node, 'metadata', 'name'));
  if (!csv) {
    const wanted = csvNameOf(subscription);
    return [
      csvNotProvided({
        at: place,
        severity: at(node, 'spec', 'config') ? undefined : 'info',
        summary: `The ClusterServiceVersion of Subscription ${name} is not provided, so only the Subscription’s own config is known.`,
        remedy: `Add the output of \`kubectl get csv ${wanted ? `${wanted} ` : ''}-n ${namespace} -o yaml\`.`,
      }),
    ];
  }
  if (csv.namespace === namespace && textAt(node, 'status', 'installedCSV')) return [];
  const summary = `Subscription ${name} is taken to install ${csv.name} in namespace ${namespace}. OLM itself goes by status.installedCSV, in one namespace.`;
  return [paired({ at: place, summary })];
}

export function findInstallations(cluster: Cluster, findings: Finding[]): Installation[] {
  const csvs = cluster.list(CSV).filter((csv) => !isCopy(csv));
  const subscriptions = cluster.list(SUBSCRIPTION);
  const hasStatus = ({ node }: ApiObject): number => Number(Boolean(textAt(node, 'status', 'installedCSV')));
  const bundles = csvs.filter(isFromBundle);
  /** For each namespace, the CSVs that a Subscription there may still take. */
  const free = new Map<string, Set<ApiObject>>();
  const alone = new Set(csvs);
  const installations: Installation[] = [];
  for (const subscription of subscriptions.toSorted((a, b) => hasStatus(b) - hasStatus(a))) {
    const { namespace } = subscription;
    const choices =
      free.get(namespace) ?? new Set([...cluster.list(CSV, namespace).filter((csv) => !isCopy(csv)), ...bundles]);
    free.set(namespace, choices);
    const csv = csvOf(subscription, [...choices], subscriptions.length === 1);
    if (csv) for (const set of [choices, alone]) set.delete(csv);
    installations.push({ namespace, csv, subscription });
    findings.push(...pairingFinding(subscription, csv));
  }
  return [...installations, ...Array.from(alone, (csv) => ({ namespace: csv.namespace, csv }))];
}
