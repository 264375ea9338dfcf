import { at } from '../../../model/node.ts';
import { podMetadataIn, webhook } from '../webhook.ts';
import { findClusterAgent } from './cluster-agent.ts';
import { mutate } from './mutate.ts';
import { ENABLED } from './names.ts';

export const datadog = webhook({
  id: 'datadog',
  title: 'Datadog admission controller',
  column: 'Datadog',
  about:
    'Adds the Agent’s address and DD_ENV, DD_SERVICE and DD_VERSION to env where a label asks for it, without looking at envFrom.',
  readFrom: 'datadog-agent at commit 2a080d5f',
  involved: (cluster) =>
    findClusterAgent(cluster) !== undefined ||
    podMetadataIn(cluster).some(({ metadata }) => at(metadata, 'labels', ENABLED)),
  mutate,
});
