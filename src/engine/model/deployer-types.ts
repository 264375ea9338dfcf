export const KUSTOMIZATION = 'Kustomization.kustomize.toolkit.fluxcd.io';
export const HELM_RELEASE = 'HelmRelease.helm.toolkit.fluxcd.io';
const APPLICATION = 'Application.argoproj.io';
const APPLICATION_SET = 'ApplicationSet.argoproj.io';

const DEPLOYER_TYPES = new Set([KUSTOMIZATION, HELM_RELEASE, APPLICATION, APPLICATION_SET]);

/** True for the types whose objects ask Flux or Argo CD for a further build. */
export const isDeployerType = (type: string): boolean => DEPLOYER_TYPES.has(type);
