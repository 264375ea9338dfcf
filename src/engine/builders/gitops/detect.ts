import type { Detection } from '../builder.ts';

const FLUX_GROUP = /(?:kustomize|helm)\.toolkit\.fluxcd\.io\/v\d/;
const FLUX_KIND = /kind"?: *["']?(?:Kustomization|HelmRelease)\b/;
const ARGO_GROUP = /argoproj\.io\/v1alpha1/;
const ARGO_KIND = /kind"?: *["']?Application(?:Set)?\b/;

/** False where a text holds no Kustomization or HelmRelease of Flux, and no Application or ApplicationSet. */
export const mentionsDeployer = (text: string): boolean =>
  (FLUX_GROUP.test(text) && FLUX_KIND.test(text)) || (ARGO_GROUP.test(text) && ARGO_KIND.test(text));

export const detection: Detection = {
  id: 'gitops',
  rank: 30,
  isSpread: true,
  wording: { command: 'deploy from', heading: 'Clusters', plural: 'clusters', setting: 'flux' },
  isNeededFor: (_, text) => mentionsDeployer(text),
};
