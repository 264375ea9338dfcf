import { type Origin, placeOf } from '../../model/origin.ts';
import { listed } from '../../model/prose.ts';
import { isWithheld } from '../../model/withheld.ts';
import type { Candidate, Container, Row } from '../../report.ts';
import type { Side } from '../../scenario.ts';
import { caveatsAbout } from '../caveats.ts';
import type { Alternative } from './alternatives.ts';
import { matchValue } from './match.ts';

export type CauseKind =
  'setting' | 'other-source' | 'white-space' | 'not-provided' | 'stale-pod' | 'service' | 'shell' | 'image' | 'webhook';

/** A likely reason why a pod disagrees with its manifests. It quotes no value. */
export interface Cause extends Partial<Origin> {
  readonly kind: CauseKind;
  readonly text: string;
  /** For `setting`: the settings under which the files give what the pod has. */
  readonly settings?: NonNullable<Side['settings']>;
}

export interface Evidence {
  readonly container: Container;
  readonly observed: ReadonlyMap<string, string>;
  readonly isPartial: boolean;
  readonly alternatives: () => readonly Alternative[];
}

const RESTART = 'A container reads its variables once, when it starts; kubectl rollout restart makes new pods.';
const MOST_CAVEATS = 2;
const SHELL_VARIABLES = new Set(['_', 'OLDPWD', 'PWD', 'SHLVL', 'TERM']);
const WEBHOOKS: readonly (readonly [RegExp, string])[] = [
  [
    /^AWS_(?:ROLE_ARN|WEB_IDENTITY_TOKEN_FILE|STS_REGIONAL_ENDPOINTS|(?:DEFAULT_)?REGION|CONTAINER_\w+)$/,
    'the EKS pod identity webhook',
  ],
  [/^AZURE_(?:CLIENT_ID|TENANT_ID|FEDERATED_TOKEN_FILE|AUTHORITY_HOST)$/, 'the Azure Workload Identity webhook'],
  [/^OTEL_/, 'the OpenTelemetry operator'],
  [/^DD_/, 'the Datadog admission controller'],
];

const isWhollyUnknown = ({ value }: Pick<Row, 'value'>): boolean =>
  typeof value !== 'string' && value.every((part) => typeof part !== 'string');

/** For each setting, the first alternative in which the variable is as the pod has it. */
function settingCauses({ observed, alternatives }: Evidence, name: string): Cause[] {
  const text = observed.get(name);
  const bySetting = new Map<string, Cause>();
  for (const { title, settings, rows } of alternatives()) {
    const row = rows.get(name);
    // An unknown value from an absent object would fit anything, which proves nothing.
    const fits =
      row && text !== undefined
        ? matchValue(row.value, text) && !(isWhollyUnknown(row) && row.winner.holder?.key)
        : !row && text === undefined;
    const setting = Object.keys(settings).join();
    if (!fits || bySetting.has(setting)) continue;
    bySetting.set(setting, { kind: 'setting', text: `This is what ${title} would give.`, settings });
  }
  return [...bySetting.values()];
}

function loserCauses(candidates: readonly Candidate[], text: string): Cause[] {
  const loser = candidates.find(
    (each) => each.fate !== 'skipped' && !isWhollyUnknown(each) && matchValue(each.value, text),
  );
  if (!loser) return [];
  const sentence = `This is the value from ${loser.source}, which is ${loser.fate} in the files. The pod may be older than the change that made it so.`;
  return [{ ...placeOf(loser), kind: 'other-source', text: sentence }];
}

function staleCause({ winner }: Row, isMissing: boolean): Cause {
  const { holder, layer, source } = winner;
  const at = placeOf(winner);
  if (layer === 'image' || layer === 'runtime') {
    const text =
      layer === 'image'
        ? 'The pod may run another build of the image, or one made with other build arguments.'
        : 'The image probably sets it.';
    return {
      ...at,
      kind: 'image',
      text,
    };
  }
  if (holder?.kind === 'Service') {
    const text = `The pod may be older than ${isMissing ? source : `a change to ${source}`}: links are made when a container starts, and never updated.`;
    return { ...at, kind: 'stale-pod', text };
  }
  const text = holder
    ? `The pod may be older than a change to ${source}. ${RESTART}`
    : 'The pod may be from an older revision: this manifest may not be applied, or its rollout may not be finished.';
  return { ...at, kind: 'stale-pod', text };
}

/** What the files lack is a likelier reason than a pod that is out of date. */
function caveatCauses({ container }: Evidence, name: string): Cause[] {
  const row = container.ownEnv.find((each) => each.name === name);
  const isAboutWinner = ({ file, line }: Partial<Origin>): boolean =>
    row?.winner.layer === 'image' ||
    (row !== undefined && !isWithheld(row.value) && row.winner.file === file && row.winner.line === line);
  return caveatsAbout(container, name)
    .filter((caveat) => !container.openSources.some(({ file, line }) => file === caveat.file && line === caveat.line))
    .filter((caveat) => !caveat.variables || isAboutWinner(caveat))
    .slice(0, MOST_CAVEATS)
    .map((caveat) => ({ ...placeOf(caveat), kind: 'not-provided', text: caveat.message }));
}

export function whyDiffers(evidence: Evidence, row: Row, text: string): Cause[] {
  const { name, value, winner, shadowed, mayBeOverriddenBy } = row;
  const causes = [...settingCauses(evidence, name), ...loserCauses(shadowed, text)];
  if (typeof value === 'string' && value.trim() === text.trim()) {
    causes.push({
      ...placeOf(winner),
      kind: 'white-space',
      text: 'The two differ only in white space at their ends, which copying can also add or lose.',
    });
  }
  if (mayBeOverriddenBy) {
    causes.push({
      kind: 'not-provided',
      text: `${listed(mayBeOverriddenBy)} may override it: not all keys there are known.`,
    });
  }
  if (causes.length > 0) return causes;
  const webhook: Cause = {
    kind: 'webhook',
    text: 'A mutating webhook may have set it in env. kubectl get pod -o yaml shows that.',
  };
  return [...caveatCauses(evidence, name), staleCause(row, false), ...(winner.layer === 'runtime' ? [] : [webhook])];
}

export function whyMissing(evidence: Evidence, row: Row): Cause[] {
  if (evidence.isPartial) return [];
  if (row.winner.layer === 'runtime') return [{ kind: 'image', text: 'Not every container runtime sets it.' }];
  const causes = settingCauses(evidence, row.name);
  if (!/^[A-Za-z_]\w*$/.test(row.name)) {
    causes.push({
      kind: 'shell',
      text: 'Some shells drop a name that is no identifier. Run env directly, and not through sh -c.',
    });
  }
  if (isWhollyUnknown(row) && !isWithheld(row.value) && row.winner.holder?.key !== undefined) {
    causes.push({
      ...row.winner.via,
      kind: 'not-provided',
      text: `The real ${row.winner.source} may lack this key, which an optional reference allows.`,
    });
  }
  return causes.length > 0 ? causes : [...caveatCauses(evidence, row.name), staleCause(row, true)];
}

/** The Service whose link a name is, going by the `_SERVICE_HOST` that the pod has beside it. */
function linkingService(name: string, observed: Evidence['observed']): string | undefined {
  for (const { index } of name
    .slice(0, 80)
    .matchAll(/_(?=SERVICE_HOST$|SERVICE_PORT(?:_|$)|PORT$|PORT_\d+_(?:TCP|UDP|SCTP))/g)) {
    const stem = name.slice(0, index);
    if (observed.has(`${stem}_SERVICE_HOST`) && observed.has(`${stem}_PORT`))
      return stem.toLowerCase().replaceAll('_', '-');
  }
  return undefined;
}

export function whyUnexplained(evidence: Evidence, name: string, text: string): Cause[] {
  const { container, observed } = evidence;
  if (SHELL_VARIABLES.has(name)) return [{ kind: 'shell', text: 'The shell or terminal of kubectl exec sets it.' }];
  if (name === 'HOME')
    return [{ kind: 'shell', text: 'The container runtime sets it from the user’s entry in /etc/passwd.' }];
  const lost = container.unset.find((row) => row.name === name)?.candidates ?? [];
  const causes = [...settingCauses(evidence, name), ...loserCauses(lost, text)];
  if (causes.length > 0) return causes;
  const service = linkingService(name, observed);
  if (service)
    return [{ kind: 'service', text: `It is a link of Service ${service}, which the files do not link to this pod.` }];

  const open = container.openSources.filter(({ prefix }) => name.startsWith(prefix));
  const webhook = WEBHOOKS.find(([pattern]) => pattern.test(name))?.[1];
  if (webhook) causes.push({ kind: 'webhook', text: `A webhook may have added it: ${webhook} sets such names.` });
  if (open[0]) {
    const sources = listed(open.map(({ source }) => source)).replace(' and ', ' or ');
    causes.push({
      ...placeOf(open[0]),
      kind: 'not-provided',
      text: `It may be a key of ${sources}, whose keys are not all known.`,
    });
  }
  causes.push(...caveatCauses(evidence, name));
  const hasImage = container.layers.some(({ layer }) => layer === 'image');
  causes.push({
    kind: 'image',
    text: hasImage
      ? 'A base image, or another build of the image, may set it.'
      : 'The image may set it with ENV. Add its Dockerfile or config to see.',
  });
  if (causes.length === 1)
    causes.push({
      kind: 'stale-pod',
      text: 'A webhook may have added it, or the pod may be older than its removal from the manifests.',
    });
  return causes;
}
