import type { Cluster } from '../../../model/cluster.ts';
import { entriesAt } from '../../../model/node.ts';
import { podMetadataIn, webhook } from '../webhook.ts';
import { isExtended } from './languages.ts';
import { mutate } from './mutate.ts';
import { INSTRUMENTATION, PREFIX } from './names.ts';

const involved = (cluster: Cluster): boolean =>
  cluster.list(INSTRUMENTATION).length > 0 ||
  podMetadataIn(cluster).some(({ metadata }) =>
    [...entriesAt(metadata, 'annotations').keys()].some((key) => key.startsWith(`${PREFIX}inject-`)),
  );

export const openTelemetry = webhook({
  id: 'opentelemetry',
  title: 'OpenTelemetry operator',
  column: 'OpenTelemetry',
  about:
    'Adds an agent’s options and the OTEL_* variables to env where an annotation asks for it, without looking at envFrom.',
  readFrom: 'opentelemetry-operator 0.158.0',
  types: [INSTRUMENTATION],
  extends: isExtended,
  involved,
  mutate,
});
