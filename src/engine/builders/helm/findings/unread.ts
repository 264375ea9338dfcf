import { derived } from '../../../model/caches.ts';
import { defineRule, type Finding, type Fix } from '../../../model/finding.ts';
import { isNull, type Node, textAt } from '../../../model/node.ts';
import { headOriginOf, originIn, placeText } from '../../../model/origin.ts';
import { listed } from '../../../model/prose.ts';
import type { Releases } from '../../../model/release.ts';
import { looksLikeVariable } from '../explain/entries.ts';
import type { Followers } from '../explain/followers.ts';
import { eachUnreached, type Reading } from '../explain/reading.ts';
import { type Meant, meantBy } from '../explain/suggest.ts';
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
  'Compare the key’s spelling and its nesting with the chart’s `values.yaml`, or delete it.',
);
const dropped = defineRule(
  'helm-values-dropped',
  'warning',
  'Helm drops a part of a values file: the first of two keys with one name, or in Helm 3 a second document.',
  'Join the two blocks, or give each a file of its own.',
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

/** An anchor is there for its aliases. */
const holdsAnchor = ({ source, keyStart, start }: Node): boolean =>
  keyStart !== undefined && /:\s+&/.test(source?.text.slice(keyStart, start + 1) ?? '');

/** The paths that a key's leaves would have where the chart reads them. */
function leavesAt(node: Node, { path }: Meant): Step[][] {
  const paths: Step[][] = [];
  walk(
    node,
    (each, below) => {
      if (each.type !== 'map') paths.push([...below]);
      return each.type === 'map';
    },
    path,
  );
  return paths;
}

interface UnreadKey {
  readonly node: Node;
  readonly path: readonly Step[];
  readonly meant: Meant | undefined;
  readonly fix: Fix | undefined;
}

const unreadKeys = derived((reading: Reading): UnreadKey[] =>
  reading.release.layers.filter(isUsers).flatMap((layer) => {
    const keys: UnreadKey[] = [];
    eachUnreached(reading, layer, (node, path) => {
      if (keys.length >= MOST_IN_A_LAYER || saysNothing(reading, node, path) || holdsAnchor(node)) return;
      const meant = meantBy(reading, layer, node, path);
      if (reading.unreached(path, meant !== undefined).fate !== 'unread') return;
      keys.push({ node, path, meant, fix: meant && moveKey(layer, node, path, meant) });
    });
    return keys;
  }),
);

/** The user's keys that no template can read. */
export function unreadFindings(reading: Reading, followersOf: (paths: readonly Step[][]) => Followers): Finding[] {
  return unreadKeys(reading).map(({ node, path, meant, fix }) => {
    const { variables, containers } = followersOf(meant?.isSure ? leavesAt(node, meant) : []);
    const aim = variables.length > 0 ? ` It was perhaps meant for ${listed(variables)}.` : '';
    return neverRead({
      at: headOriginOf(node),
      summary: `${pathText(path)} is never read: no template of ${reading.release.installed.name} asks for it, and Helm does not complain.${aim}`,
      remedy: meant?.advice ?? 'Compare it with the chart’s values.yaml, or take it away.',
      variable: variables.length === 1 ? variables[0] : onlyVariableIn(node, path),
      containers: containers.length > 0 ? containers : undefined,
      fixes: [fix],
    });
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
