import { ReleaseLine } from '../../../model/release.ts';

export const kustomizeReleases = new ReleaseLine('kustomize', [
  { version: '5.8.1', note: 'after kubectl 1.34' },
  { version: '5.7.1', note: 'kubectl 1.34' },
  { version: '5.6.0', note: 'kubectl 1.33' },
  { version: '5.5.0', note: 'kubectl 1.32' },
  { version: '5.4.2', note: 'kubectl 1.31' },
  { version: '5.0.4', note: 'kubectl 1.28 to 1.30' },
  { version: '4.5.7', note: 'kubectl 1.25 and 1.26' },
  { version: '4.5.4', note: 'kubectl 1.24' },
  { version: '4.4.1', note: 'kubectl 1.23' },
  { version: '4.2.0', note: 'kubectl 1.22' },
  { version: '4.0.5', note: 'kubectl 1.21' },
  { version: '2.0.3', note: 'kubectl 1.14 to 1.20' },
]);

/** Several stages turn on this one, so it has no single place. */
export const mergedSources = kustomizeReleases.change(
  '2.1.0',
  'resources may name folders; envs, replicas, generators and transformers exist. Before, a folder needed bases, an env file env, and an object was known by its first name alone.',
);
