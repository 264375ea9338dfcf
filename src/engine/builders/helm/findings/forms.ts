import { defineRule, type Finding } from '../../../model/finding.ts';
import { at, scalarAt } from '../../../model/node.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import type { PrintedContainer } from '../explain/printed.ts';
import { isUsers } from '../values/layers.ts';
import { pathText, walk } from '../values/paths.ts';
import { nodeIn, type ReleaseValues } from '../values/release-values.ts';

const otherForm = defineRule(
  'helm-value-form',
  'warning',
  'The user’s variables are a list where the chart takes a map, or a map where it takes a list.',
  'Write the variables in the form that the chart’s `values.yaml` shows.',
);

const HOW = { map: 'Write each as NAME: value.', list: 'Write each as `- name: NAME` with `value:` below it.' };

/** Some charts take both forms, so the other form is a fault only where it shows in what they print. */
function isGarbled({ container, spec }: PrintedContainer): boolean {
  const env = at(spec, 'env');
  if (env && env.type !== 'list') return true;
  return (
    (env?.items ?? []).some((item) => typeof scalarAt(item, 'name')?.value !== 'string') ||
    container.ownEnv.some(({ value }) => typeof value === 'string' && value.startsWith('map['))
  );
}

/** The user's keys for variables whose default has the other form. `printed` is absent where their output cannot be read. */
export function formFindings({ layers }: ReleaseValues, printed?: readonly PrintedContainer[]): Finding[] {
  const containers = printed?.filter(isGarbled).map(({ container }) => container.id);
  const findings: Finding[] = [];
  for (const layer of containers?.length === 0 ? [] : layers.filter(isUsers)) {
    walk(layer.values, (node, path) => {
      if (node.type === 'scalar' || !/env/i.test(String(path.at(-1) ?? ''))) return node.type === 'map';
      const fallback = layers.map((each) => (isUsers(each) ? undefined : nodeIn(each, path))).findLast(Boolean);
      if (!fallback || fallback.type === 'scalar' || fallback.type === node.type) return node.type === 'map';
      const place = headOriginOf(fallback);
      const summary = `${pathText(path)} is a ${node.type} here, and the chart takes a ${fallback.type}, as at ${placeText(place)}.`;
      findings.push(
        otherForm({
          at: headOriginOf(node),
          summary,
          remedy: HOW[fallback.type],
          containers,
          related: place && [place],
        }),
      );
      return false;
    });
  }
  return findings;
}
