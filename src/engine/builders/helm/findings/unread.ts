import { defineRule, type Finding } from '../../../model/finding.ts';
import { isNull, type Node, textAt } from '../../../model/node.ts';
import { headOriginOf, originIn, placeText } from '../../../model/origin.ts';
import type { Releases } from '../../../model/release.ts';
import { looksLikeVariable } from '../explain/keys.ts';
import { eachUnreached, type Reading } from '../explain/reading.ts';
import { meantBy } from '../explain/suggest.ts';
import { helm4 } from '../releases.ts';
import { isUsers, type Layer } from '../values/layers.ts';
import { isLeaf, pathText, type Step, walk } from '../values/paths.ts';
import { valuesDocuments } from '../values/read-values.ts';
import { nodeIn } from '../values/release-values.ts';
import { moveKey } from './move-key.ts';

const neverRead = defineRule(
  'helm-value-not-read',
  'warning',
  'No template reads a key of the user’s values, so it does nothing.',
);
const dropped = defineRule(
  'helm-values-dropped',
  'warning',
  'Helm drops a part of a values file: the first of two keys with one name, or in Helm 3 a second document.',
);

/** More than this in one layer says that the file is for another chart, which the first few show. */
const MOST_IN_A_LAYER = 25;

function onlyVariableIn(node: Node, path: readonly Step[]): string | undefined {
  const names = new Set<string>();
  walk(
    node,
    (each, below) => {
      const name = typeof below.at(-1) === 'number' ? textAt(each, 'name') : below.at(-1);
      if (typeof name === 'string' && looksLikeVariable(name)) names.add(name);
    },
    path,
  );
  return names.size === 1 ? [...names][0] : undefined;
}

/** A copy of a default, or an empty key, asks for nothing. */
function saysNothing({ release }: Reading, node: Node, path: readonly Step[]): boolean {
  const defaults = release.layers.filter((layer) => !isUsers(layer));
  let isSilent = true;
  walk(
    node,
    (each, below) => {
      if (!isLeaf(each) || each.type !== 'scalar' || isNull(each)) return;
      isSilent &&= defaults.some((layer) => textAt(nodeIn(layer, below)) === textAt(each));
    },
    path,
  );
  return isSilent;
}

/** The user's keys that no template can read. */
export function unreadFindings(reading: Reading): Finding[] {
  return reading.release.layers.filter(isUsers).flatMap((layer) => {
    const findings: Finding[] = [];
    eachUnreached(reading, layer, (node, path) => {
      if (findings.length >= MOST_IN_A_LAYER || saysNothing(reading, node, path)) return;
      // An anchor is there for its aliases.
      if (node.keyStart !== undefined && /:\s+&/.test(node.source?.text.slice(node.keyStart, node.start + 1) ?? ''))
        return;
      const meant = meantBy(reading, layer, node, path);
      if (reading.unreached(path, meant !== undefined).fate !== 'unread') return;
      findings.push(
        neverRead({
          at: headOriginOf(node),
          summary: `${pathText(path)} is never read: no template of ${reading.release.installed.name} asks for it, and Helm does not complain.`,
          remedy: meant?.advice ?? 'Compare it with the chart’s values.yaml, or take it away.',
          variable: onlyVariableIn(node, path),
          fixes: [meant && moveKey(layer, node, path, meant)],
        }),
      );
    });
    return findings;
  });
}

/** What is lost as the user's files are read. */
export function droppedFindings(layers: readonly Layer[], releases: Releases): Finding[] {
  return layers.filter(isUsers).flatMap(({ source }) => {
    const documents = source ? valuesDocuments(source) : [];
    const second = helm4.in(releases) ? undefined : documents[1];
    const repeats = documents
      .flatMap(({ repeats }) => repeats)
      .filter(({ byMerge }) => !byMerge)
      .slice(0, MOST_IN_A_LAYER);
    return [
      ...repeats.map(({ key, earlier, later }) =>
        dropped({
          at: headOriginOf(later),
          summary: `${key} is written twice in one map, and this one replaces all of that at ${placeText(headOriginOf(earlier))}.`,
          remedy: 'Join the two.',
        }),
      ),
      ...(second
        ? [
            dropped({
              at: originIn(second.source, 0, 0),
              summary: 'Helm 3 reads only the first document of a values file. Helm 4 reads them all.',
              remedy: 'Join them, or give each a file of its own.',
            }),
          ]
        : []),
    ];
  });
}
