export { type Build, buildKustomize } from './build.ts';
export { summarizeBuild } from './summary.ts';
