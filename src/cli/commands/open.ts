import { posix } from 'node:path';
import { parseHelmArgs } from '../../engine/builders/helm/args/parse-args.ts';
import type { Scenario } from '../../engine/scenario.ts';
import type { Invocation } from '../arguments.ts';
import { readInput } from '../input/index.ts';
import { MARKERS } from '../input/markers.ts';
import type { Outcome } from '../output/terminal.ts';
import { portsOf, serve } from '../server.ts';
import { onlyContainer, openSession } from '../session.ts';

/** The strongest values file, the root's kustomization, or else the first manifest. */
function firstToShow({ files, settings }: Scenario): string | undefined {
  const root = settings?.kustomizeRoot;
  const { chart, valuesFiles } = parseHelmArgs(settings?.helmArgs ?? []);
  const wanted = [
    ...valuesFiles.map(({ text }) => text).reverse(),
    ...(chart ? [posix.join(chart.text, 'values.yaml')] : []),
    ...(root === undefined ? [] : MARKERS.map((name) => posix.join(root, name))),
  ];
  return wanted.find((path) => Object.hasOwn(files, path)) ?? Object.keys(files).find((path) => /\.ya?ml$/.test(path));
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { flags } = invocation;
  const ports = portsOf(flags);
  // The app resolves the input itself, so that is done here only to find a container's id.
  const session = flags.container === undefined ? undefined : await openSession(invocation);
  const { scenario } = session?.input ?? (await readInput(invocation));
  const view = {
    file: firstToShow(scenario),
    ...scenario.view,
    ...(session && { container: onlyContainer(session).id }),
  };
  return serve(ports, !flags['no-open'], JSON.stringify({ ...scenario, view }));
}
