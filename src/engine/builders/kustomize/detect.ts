// Apart from the rest of the stage, so that the app can tell whether it needs to load that.

export const isKustomizationName = (path: string): boolean => /(^|\/)(kustomization\.ya?ml|Kustomization)$/.test(path);

const TELLING_FIELD = /^(resources|bases|components|patches\w*|(configMap|secret)Generator|helmCharts):/m;

/** Whether a text is worth parsing to see if it is a kustomization under another name. */
export const hasKustomizationField = (text: string): boolean => text.length <= 256 * 1024 && TELLING_FIELD.test(text);

/** False where the file cannot make `buildKustomize` build anything. */
export const mayBeKustomization = (path: string, text: string): boolean =>
  isKustomizationName(path) || hasKustomizationField(text);
