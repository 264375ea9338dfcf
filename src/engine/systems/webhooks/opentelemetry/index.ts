import { TEMPLATE_PATHS } from '../../../api-server/validate-workload.ts';
import type { Cluster } from '../../../model/cluster.ts';
import { at, entriesAt, type Node } from '../../../model/node.ts';
import { webhook } from '../webhook.ts';
import { LANGUAGES } from './languages.ts';
import { mutate } from './mutate.ts';
import { ATTRIBUTES, INSTRUMENTATION, PREFIX } from './names.ts';

function asksForInjection(node: Node | undefined): boolean {
  for (const key of entriesAt(node, 'metadata', 'annotations').keys())
    if (key.startsWith(`${PREFIX}inject-`)) return true;
  return false;
}

const involved = (cluster: Cluster): boolean =>
  cluster.list(INSTRUMENTATION).length > 0 ||
  [...TEMPLATE_PATHS, ['Namespace', []] as const].some(([type, path]) =>
    cluster.list(type).some(({ node }) => asksForInjection(at(node, ...path))),
  );

export const openTelemetry = webhook({
  id: 'opentelemetry',
  title: 'OpenTelemetry operator',
  column: 'OpenTelemetry',
  about:
    'Adds an agent’s options and the OTEL_* variables to env where an annotation asks for it, without looking at envFrom.',
  readFrom: 'opentelemetry-operator 0.158.0',
  types: [INSTRUMENTATION],
  extends: [ATTRIBUTES, ...LANGUAGES.flatMap(({ extended = [] }) => extended)],
  involved,
  mutate,
});
