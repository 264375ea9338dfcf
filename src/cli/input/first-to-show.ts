import { posix } from 'node:path';
import { parseHelmArgs } from '../../engine/builders/helm/args/parse-args.ts';
import type { Scenario } from '../../engine/scenario.ts';
import { MARKERS } from './markers.ts';

/** The file for the app's editor: the strongest values file, the root's kustomization, or else the first manifest. */
export function firstToShow({ files, settings }: Scenario): string | undefined {
  const root = settings?.kustomizeRoot;
  const { chart, valuesFiles } = parseHelmArgs(settings?.helmArgs ?? []);
  const wanted = [
    ...valuesFiles.map(({ text }) => text).reverse(),
    ...(chart ? [posix.join(chart.text, 'values.yaml')] : []),
    ...(root === undefined ? [] : MARKERS.map((name) => posix.join(root, name))),
  ];
  return wanted.find((path) => Object.hasOwn(files, path)) ?? Object.keys(files).find((path) => /\.ya?ml$/.test(path));
}
