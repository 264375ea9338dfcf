// What other builders may use of this one.
export { buildFolder, type KustomizeResult } from './build.ts';
export type { KustomizeOptions } from './core/options.ts';
export { KUSTOMIZATION_NAMES } from './detect.ts';
export { inputsOfFolders } from './inputs.ts';
export { kustomizationsOf } from './load/roots.ts';
