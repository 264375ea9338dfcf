import { fixOf, replaceText, writtenText } from '../fixes/edits.ts';
import { stringNode, withEntry, withLost } from '../model/build.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { isNull, type MapNode, mapAt, type Node } from '../model/node.ts';
import { entryOriginOf } from '../model/origin.ts';
import type { CheckedSettings } from '../scenario.ts';
import { kubernetesReleases } from './releases.ts';

const nullValue = defineRule(
  'null-data-value',
  'warning',
  'A ConfigMap or Secret key has no value, so `kubectl apply` drops it.',
  'Write `""` for an empty value.',
);

export const nullDropsKey = kubernetesReleases.change(
  '1.31',
  'kubectl apply drops a ConfigMap or Secret key whose value is null. Before, the value was empty.',
);

function describe(key: string, node: Node, isDropped: boolean): Finding {
  const [drops, empties] = ['drops the key', 'makes it an empty text'];
  const [now, other] = isDropped ? [drops, empties] : [empties, drops];
  return nullValue({
    at: entryOriginOf(node),
    summary: `${key} is null, so kubectl apply ${now}. ${isDropped ? 'Before' : 'From'} ${nullDropsKey.from} it ${other}.${node.derivation ? ' helm install always makes it an empty text.' : ''}`,
    remedy: 'Write "" for an empty value.',
    fixes: [fixOf('Make it an empty text', replaceText(node, writtenText(node) ? '""' : ' ""'))],
  });
}

/** What becomes of null values in a ConfigMap or Secret. Only client-side `kubectl apply` drops them. */
export function settleNullData(manifest: Manifest, settings: CheckedSettings, findings: Finding[]): MapNode {
  const { node: object, isSentByHelm, batch } = manifest;
  const isKubectl = !isSentByHelm && !batch && !settings.serverSideApply;
  let settled = object;
  for (const field of ['data', 'stringData']) {
    const data = mapAt(object, field);
    if (!data || ![...data.entries.values()].some(isNull)) continue;
    const nulls = [...data.entries].filter(([, node]) => isNull(node));
    const isDropped = isKubectl && nullDropsKey.in(settings);
    const entries = new Map(data.entries);
    for (const [key, node] of nulls) {
      if (isKubectl) findings.push(describe(key, node, isDropped));
      if (isDropped) entries.delete(key);
      else entries.set(key, stringNode('', node));
    }
    const reason = `Its value is null, and from ${nullDropsKey.from} kubectl apply drops such a key.`;
    const lost = isDropped ? nulls.map(([key, node]) => ({ key, node, loss: 'ignored' as const, reason })) : [];
    settled = withEntry(settled, field, withLost({ ...data, entries }, lost));
  }
  return settled;
}
