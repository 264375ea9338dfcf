import { existsSync } from 'node:fs';
import { hidesContainers } from '../../engine/model/caveat.ts';
import { isLiveFile } from '../../engine/model/live.ts';
import { parseRelease } from '../../engine/model/release.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import type { Files } from '../../engine/scenario.ts';
import { limitPassedBy } from '../../engine/scenario-schema.ts';
import { chosenBuilds } from '../input/choices.ts';
import type { Input, Request } from '../input/index.ts';
import { tell } from '../output/terminal.ts';
import { type Flags, UsageError } from '../usage.ts';
import { isWorkloadName, OBJECT_NAME } from './kinds.ts';
import { Kubectl } from './kubectl.ts';
import { type Live, readCluster, type Wanted } from './read.ts';

export interface LiveInput extends Input, Pick<Live, 'wasListed'> {
  /** Where files were given and `withWorkloads` asks for them: the cluster's own workloads, which are not in the scenario. */
  readonly liveWorkloads: Files;
}

const NAMESPACE = /^[a-z\d](?:[-a-z\d]*[a-z\d])?$/;

/** A workload's name such as `deploy/api` is always an object. Any other `TYPE/NAME` is one where it is no path. */
function isObjectName(word: string, flags: Flags): boolean {
  if (!OBJECT_NAME.test(word) || /\.(?:ya?ml|json|tgz)$/.test(word)) return false;
  if (!isWorkloadName(word)) return !existsSync(word) && !flags.pull;
  if (existsSync(word)) tell(`${word} is taken for an object of the cluster. ./${word} is the path.`);
  return true;
}

/** What the builds of some files need from the cluster. */
function needsOf(input: Input, namespace: string): Omit<Wanted, 'workloads'> {
  const builds = chosenBuilds(input);
  const [namespaces, lacking] = [new Set<string>(), new Set<string>()];
  let isAbsentMissing = true;
  for (const report of defaultEngine.resolveAll(input.scenario, builds.length > 0 ? builds : undefined)) {
    for (const each of [...report.containers, ...(report.gitops?.deployers ?? [])]) namespaces.add(each.namespace);
    for (const { message } of report.caveats) {
      const [, kind, name, where] = /^(ConfigMap|Secret) (\S+) of namespace (\S+) is not provided/.exec(message) ?? [];
      if (name) lacking.add(`${where}/${kind}/${name}`);
    }
    isAbsentMissing &&= !report.caveats.some(hidesContainers);
  }
  const valid = [...namespaces].filter((each) => NAMESPACE.test(each));
  return { namespaces: valid.length > 0 ? valid : [namespace], lacking: [...lacking], isAbsentMissing };
}

/**
 * The input of a command with `--from-cluster`: the cluster's objects or, where paths are given, their files with what
 * those lack. `readFiles` reads the paths and settings.
 */
export async function readLiveInput(
  request: Request,
  readFiles: (request: Request) => Promise<Input>,
  withWorkloads = false,
): Promise<LiveInput> {
  const objects = withWorkloads ? [] : request.paths.filter((word) => isObjectName(word, request.flags));
  const paths = request.paths.filter((word) => !objects.includes(word));
  const isEverywhere = request.flags['all-namespaces'] === true;
  if (objects.length > 0 && paths.length > 0)
    throw new UsageError(
      `${objects[0]} is taken for an object, which does not go with files. --container chooses among their containers.`,
    );
  if (isEverywhere && request.paths.length > 0)
    throw new UsageError('--all-namespaces goes with no path and no object. Files name their own namespaces.');

  const kubectl = new Kubectl(request.flags);
  const namespace = request.flags.namespace ?? (await kubectl.namespace());
  if (!NAMESPACE.test(namespace)) throw new UsageError(`"${namespace}" is no name of a namespace.`);
  const input = await readFiles({ ...request, paths, flags: { ...request.flags, namespace } });
  const wanted: Wanted =
    paths.length > 0
      ? { ...needsOf(input, namespace), workloads: withWorkloads ? 'all' : [] }
      : {
          namespaces: isEverywhere ? undefined : [namespace],
          workloads: objects.length > 0 ? objects : 'all',
          isAbsentMissing: true,
        };
  const { workloads, others, wasListed } = await readCluster(kubectl, wanted, request.flags);
  const { scenario } = input;
  const kubernetes = scenario.settings?.kubernetes ?? parseRelease((await kubectl.release()) ?? '');
  const files = { ...scenario.files, ...(paths.length === 0 && workloads), ...others };
  const limit = limitPassedBy({ ...files, ...workloads });
  if (limit)
    throw new UsageError(`The cluster’s objects are past the limit of ${limit}. Take one namespace at a time.`);
  return {
    ...input,
    scenario: { ...scenario, files, settings: { ...scenario.settings, ...(kubernetes && { kubernetes }) } },
    pathOf: (file) => (isLiveFile(file) ? file : input.pathOf(file)),
    liveWorkloads: workloads,
    wasListed,
  };
}
