import { copyItems, fixOf } from '../../../fixes/edits.ts';
import { defineRule, type Finding } from '../../../model/finding.ts';
import { at, isNull, type ListNode, type Node, textAt } from '../../../model/node.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { listed } from '../../../model/prose.ts';
import { looksSecret } from '../../../model/secrecy.ts';
import { variableOfItem } from '../explain/entries.ts';
import type { Reading } from '../explain/reading.ts';
import { isUsers, type Layer } from '../values/layers.ts';
import { pastsOf } from '../values/merge.ts';
import { childAt, pathText, type Step, walk } from '../values/paths.ts';

const listReplaced = defineRule(
  'helm-list-replaced',
  'warning',
  'A later layer of values replaces a list whole, and the variables in the earlier one are lost.',
  'Repeat the earlier entries in the later list, or use a key of the chart that takes a map.',
);

/** The variable or the source that an item of `env` or `envFrom` stands for. */
function subjectIn(item: Node, path: readonly Step[]): string | undefined {
  const [configMap, secret] = [textAt(item, 'configMapRef', 'name'), textAt(item, 'secretRef', 'name')];
  return variableOfItem(item, path) ?? (configMap ? `ConfigMap ${configMap}` : secret && `Secret ${secret}`);
}

function findingOf(list: ListNode, path: readonly Step[], layer: Layer): Finding | undefined {
  const subjectOf = (item: Node): string | undefined => subjectIn(item, path);
  const kept = new Set(list.items.map((item) => subjectOf(item) ?? textAt(item, 'name')));
  const earlier = pastsOf(list).flatMap(({ node }) => (node.type === 'list' ? [node] : []));
  const items = earlier.flatMap((each) => each.items).filter((item) => subjectOf(item) && !kept.has(subjectOf(item)));
  const lost = [...new Map(items.toReversed().map((item) => [subjectOf(item) ?? '', item]))].reverse();
  const names = lost.map(([name]) => name);
  const hasGap = !!layer.assignments && list.items.some((item) => isNull(item) && item.start === item.end);
  const holdsVariables =
    path.some((step) => typeof step === 'string' && /env/i.test(step)) || names.some((name) => /^[A-Z]/.test(name));
  if (!(lost.length > 0 && holdsVariables) && !(hasGap && earlier.length > 0)) return undefined;
  const places = earlier.filter((each) => each.items.length > 0).flatMap((each) => headOriginOf(each) ?? []);
  const loss = names.length > 0 ? `, so ${listed(names)} ${names.length > 1 ? 'are' : 'is'} lost` : '';
  const isPlain = (item: Node): boolean => !!at(item, 'valueFrom') || !looksSecret(variableOfItem(item, path) ?? '');
  return listReplaced({
    at: headOriginOf(list),
    // Emptying a list, or replacing the chart's own, is often just what was meant.
    severity: list.items.length === 0 ? 'info' : 'warning',
    summary: `This ${pathText(path)} replaces the list at ${listed(places.map(placeText)) || 'its default'} whole${loss}. Helm merges maps, but never lists.${hasGap ? ' The items in front of this index are null.' : ''}`,
    remedy: layer.assignments
      ? 'An index edits a list from a -f file, but not the chart’s default. Give the whole list in a values file.'
      : 'Repeat here the entries that you want to keep.',
    variable: names.length === 1 && !names[0]?.includes(' ') ? names[0] : undefined,
    related: places,
    fixes: [
      lost.length > 0 && lost.every(([, item]) => isPlain(item))
        ? fixOf(
            `Repeat ${listed(names)} here`,
            copyItems(
              lost.map(([, item]) => item),
              list,
            ),
          )
        : undefined,
    ],
  });
}

/** The user's lists that a template reads and that have displaced variables. */
export function listFindings(reading: Reading): Finding[] {
  const { layers, values } = reading.release;
  const findings: Finding[] = [];
  for (const layer of layers.filter(isUsers)) {
    walk(layer.values, (node, path) => {
      const list = node.type === 'list' ? childAt(values, path) : undefined;
      const isOwn = list?.type === 'list' && list.replaces && list.writer?.id === layer.writer.id;
      const finding = isOwn && reading.isReached(list, path) ? findingOf(list, path, layer) : undefined;
      if (finding) findings.push(finding);
      return node.type === 'map';
    });
  }
  return findings;
}
