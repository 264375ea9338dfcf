import { resolve } from 'node:path';
import { isWithin, joinPath } from '../../engine/model/paths.ts';
import { listed } from '../../engine/model/prose.ts';
import type { Build } from '../../engine/report.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import { type Scenario, type Settings, withBuild } from '../../engine/scenario.ts';
import type { Invocation } from '../arguments.ts';
import { type Flags, UsageError } from '../usage.ts';
import { helmArgsOf } from './helm-args.ts';
import type { Input } from './index.ts';
import type { Named } from './named-paths.ts';

type Choices = Pick<Input, 'choices' | 'areNamed'>;

/** What `--kustomize-root` may mean: its path starts from a named folder, or from the current one. */
export function rootFolders(paths: readonly string[], { 'kustomize-root': wanted }: Flags): string[] {
  return wanted === undefined ? [] : [...paths, '.'].map((path) => resolve(path, wanted));
}

function refuse(message: string, builds: readonly Build[]): never {
  const ids = builds.map(({ id }) => id);
  throw new UsageError(`${message}${ids.length > 1 ? ` The builds are ${listed(ids, 8)}.` : ''}`);
}

/**
 * Which builds the paths and flags stand for. `nameOf` gives a path's name in the scenario. `isWider` says that the
 * scenario holds more than the paths do.
 */
export function chooseBuilds(
  scenario: Scenario,
  { paths, flags }: Pick<Invocation, 'paths' | 'flags'>,
  named: Named,
  nameOf: (path: string) => string,
  isWider: boolean,
): Choices {
  const { destination, 'kustomize-root': root } = flags;
  const rootChoice = (kustomizeRoot: string): Settings => ({ kustomizeRoot, ...(destination && { destination }) });
  const asked = [
    ...Array.from(new Set(named.kustomizations), (folder) => rootChoice(nameOf(folder))),
    ...Array.from(new Set(named.charts), (chart) => ({ helmArgs: helmArgsOf(nameOf(chart), flags, nameOf) })),
  ];
  if (asked.length > 0 && !isWider) return { choices: asked, areNamed: true };
  if (root === undefined && destination === undefined && !isWider) return { choices: [], areNamed: false };

  const builds = defaultEngine.listBuilds(scenario);
  if (root !== undefined) {
    const roots = [...rootFolders(paths, flags).map(nameOf), root];
    const isBuild = (choice: Settings): boolean => {
      const build = defaultEngine.chosenBuild({ ...scenario, settings: { ...scenario.settings, ...choice } });
      return build !== undefined && (build.builder !== 'kustomize' || named.kustomizations.length > 0);
    };
    const choice =
      builds.find(({ id }) => id.includes('@') && roots.includes(id))?.settings ??
      (asked.length > 0 ? asked : roots.map(rootChoice)).find(isBuild);
    if (!choice) refuse(`--kustomize-root: ${root} holds no kustomization.`, builds);
    return { choices: [choice], areNamed: true };
  }
  const folders = [...named.kustomizations, ...named.folders].map(nameOf);
  const isInFolders = ({ folder }: Build): boolean =>
    !isWider || folders.some((each) => isWithin(joinPath('', folder), joinPath('', each)));
  const found = builds
    .filter(isInFolders)
    .filter(({ settings }) => destination === undefined || settings.destination === destination);
  if (found.length === 0) refuse(`--destination: nothing is deployed to ${destination} alone.`, builds);
  const isEachNamed = found.length === folders.length && found.every(({ folder }) => folders.includes(folder));
  if (named.folders.length === 0 && found.length < folders.length) return { choices: asked, areNamed: true };
  return { choices: found.map(({ settings }) => settings), areNamed: isEachNamed };
}

/** The builds that the input stands for, or that a saved scenario's settings ask for. None where any may be meant. */
export function chosenBuilds({ scenario, choices }: Pick<Input, 'scenario' | 'choices'>): Build[] {
  const { settings = {} } = scenario;
  const each = choices.length > 1 ? choices.map((choice) => withBuild(settings, { settings: choice })) : [settings];
  return each.flatMap((chosen) => defaultEngine.chosenBuild({ ...scenario, settings: chosen }) ?? []);
}
