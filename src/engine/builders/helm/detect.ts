import type { Detection } from '../builder.ts';

const VALUES_NAME = /(?:^|[-_./])values(?:[-_.][^/]*)?\.ya?ml$/i;
/** Keys that charts have at the top of their values, and that no part of a manifest has there. */
const VALUES_KEY =
  /^\uFEFF?(?:(?:replicaCount|(?:full)?nameOverride|extraEnv\w*|envVars|podAnnotations|podSecurityContext):|(?:global|controllers):\s*\n|image:\s*\n +(?:repository|registry|tag):|\w+:\s*\n +(?:enabled|extraEnv\w*|replicaCount):)/m;
/** The top of a manifest, a kustomization, a pod spec, a Compose file or a workflow. */
const OTHER_KEY = /^\uFEFF?"?(?:apiVersion|kind|containers|spec|services|jobs|bases|patches\w*)"?:/m;
const LARGEST_VALUES = 1024 * 1024;

/** True for a file that looks like a chart's values. A bare `env` list is a part of a pod, unless its name says otherwise. */
export const isValuesFile = (path: string, text: string): boolean =>
  text.length <= LARGEST_VALUES &&
  /\.ya?ml$|(?:^|\/)[^./]+$/i.test(path) &&
  !OTHER_KEY.test(text) &&
  (VALUES_KEY.test(text) || (VALUES_NAME.test(path) && /^\uFEFF?[-\w"]+:/m.test(text)));

export const detection: Detection = {
  id: 'helm',
  rank: 10,
  markers: ['Chart.yaml'],
  ownsSubfolders: true,
  wording: { command: 'helm template', heading: 'Charts', setting: 'helm' },
  isNeededFor: (path, text) => /(?:^|\/)Chart\.yaml$/.test(path) || isValuesFile(path, text),
  isNeededBy: ({ helmArgs }) => !!helmArgs?.length,
};
