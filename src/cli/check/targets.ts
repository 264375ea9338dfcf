import { resolve } from 'node:path';
import type { Build } from '../../engine/report.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import type { Invocation } from '../arguments.ts';
import { forBuild } from '../config/index.ts';
import type { NamedBuild } from '../config/parse.ts';
import { chosenBuilds } from '../input/choices.ts';
import { REAL_DISK } from '../input/disk.ts';
import { flagForChart } from '../input/helm-args.ts';
import type { Input } from '../input/index.ts';
import { markersIn } from '../input/markers.ts';
import { isInside } from '../input/paths.ts';

/** One reading of files: a build of the config, or all else that the paths hold. */
export interface Target {
  readonly invocation: Invocation;
  readonly named?: NamedBuild;
  /** The absolute folders whose builds other targets stand for. */
  readonly covered: readonly string[];
}

/** The config's builds under the paths take the place of what would be found there, such as a chart with its defaults. */
export function targetsOf(invocation: Invocation): Target[] {
  const { config, paths, flags, isIgnored } = invocation;
  const alone = [{ invocation, named: config?.builds.find(({ name }) => name === flags.build), covered: [] }];
  if (!config || (flags.build ?? flags['kustomize-root'] ?? flagForChart(flags)) !== undefined) return alone;
  const builds = config.builds.filter((build) =>
    build.paths.every((each) => paths.some((path) => isInside(resolve(path), resolve(each)))),
  );
  if (builds.length === 0) return alone;
  const covered = builds.flatMap((build) => build.paths.map((path) => resolve(path)));
  // An overlay stays among the files, or its base would count as a build.
  const plain = covered.filter((path) => markersIn(REAL_DISK, path).length === 0);
  const rest = {
    ...invocation,
    paths: paths.filter((path) => !covered.includes(resolve(path))),
    isIgnored: (path: string) => isIgnored?.(path) || plain.some((each) => isInside(each, path)),
  };
  return [
    ...builds.map((named) => ({ invocation: forBuild(invocation, config, named), named, covered: [] })),
    ...(rest.paths.length > 0 ? [{ invocation: rest, covered }] : []),
  ];
}

/** The builds that were named or, where none was, all that the files hold and no other target stands for. */
export function buildsOf(input: Input, { covered }: Target): readonly Build[] | undefined {
  const chosen = chosenBuilds(input);
  if (covered.length === 0) return chosen.length > 0 ? chosen : undefined;
  if (Object.keys(input.scenario.files).length === 0) return [];
  return (chosen.length > 0 ? chosen : defaultEngine.listBuilds(input.scenario)).filter(
    ({ builder, folder }) => builder === 'plain' || !covered.includes(resolve(input.pathOf(folder))),
  );
}
