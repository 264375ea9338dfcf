import type { Detection } from '../builder.ts';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export const isKustomizationName = (path: string): boolean => /(^|\/)(kustomization\.ya?ml|Kustomization)$/.test(path);

const TELLING_FIELD = /^(resources|bases|components|patches\w*|(configMap|secret)Generator|helmCharts):/m;

/** Whether a text is worth parsing to see if it is a kustomization under another name. */
export const hasKustomizationField = (text: string): boolean => text.length <= 256 * 1024 && TELLING_FIELD.test(text);

export const detection: Detection = {
  id: 'kustomize',
  rank: 20,
  markers: KUSTOMIZATION_NAMES,
  wording: { command: 'kustomize build', heading: 'Kustomizations', plural: 'overlays', setting: 'kustomize' },
  isNeededFor: (path, text) => isKustomizationName(path) || hasKustomizationField(text),
};
