import { mapNode, stringNode } from '../../../model/build.ts';
import { type Origin, originOf } from '../../../model/origin.ts';
import { joinPath } from '../../../model/paths.ts';
import type { CheckedSettings } from '../../../scenario.ts';
import type { Assignments, ValuesLayer } from '../../chart-renderer.ts';
import type { Request } from '../render/render-release.ts';
import { assign, BadAssignment } from '../values/assign.ts';
import { type Argument, argumentNode, type HelmArgs, isOn, itemsOf, lastFlag } from './parse-args.ts';

/** What `helm template` calls a release that is given no name. */
export const DEFAULT_NAME = 'release-name';

export const argumentOrigin = (args: readonly string[], argument: Argument | undefined): Origin | undefined =>
  argument && originOf(argumentNode(args, argument));

/** An address or `-` stays as it is. */
const pathOfFile = (text: string): string => (/^\w+:\/\//.test(text) ? text : joinPath('', text));

/** A column names the first key alone, and never a value. */
function keyOf(text: string): string | undefined {
  const key = /^[-\w./\\[\]]+(?==)/.exec(text)?.[0];
  return key && /,[-\w./\\[\]]+=/.test(text) ? `${key}, …` : key;
}

export function layersOf(args: readonly string[], { valuesFiles, sets }: HelmArgs): ValuesLayer[] {
  return [
    ...valuesFiles.map(
      (file): ValuesLayer => ({ kind: 'file', path: pathOfFile(file.text), at: argumentOrigin(args, file) }),
    ),
    ...sets.map(
      (set): Assignments => ({
        kind: 'flag',
        flag: set.name,
        text: set.text,
        from: argumentNode(args, set),
        title: set.name,
        detail: keyOf(set.text),
      }),
    ),
  ];
}

/** The paths that `--set-file` reads. */
export function filesSetBy(layers: readonly ValuesLayer[]): string[] {
  const paths: string[] = [];
  const readFile = (path: string): ReturnType<typeof stringNode> => {
    paths.push(joinPath('', path));
    return stringNode('');
  };
  for (const layer of layers) {
    try {
      if (layer.kind === 'flag' && layer.flag === '--set-file') assign(mapNode([]), layer, { readFile });
    } catch (error) {
      if (!(error instanceof BadAssignment)) throw error;
    }
  }
  return paths;
}

export const includesCrds = (line: HelmArgs): boolean =>
  line.command === 'template' ? isOn(line, '--include-crds') : !isOn(line, '--skip-crds');

/** What a line asks for, but for its chart and the cluster's objects. */
export function requestOf(
  args: readonly string[],
  line: HelmArgs,
  settings: CheckedSettings,
): Omit<Request, 'chart' | 'present'> {
  const { command, flags } = line;
  const textsOf = (name: string): string[] => itemsOf(flags, name).map(({ text }) => text);
  const serverSide = lastFlag(line, '--server-side');
  const nameTemplate = lastFlag(line, '--name-template')?.text;
  return {
    name: line.name?.text ?? (nameTemplate && !nameTemplate.includes('{{') ? nameTemplate : DEFAULT_NAME),
    namespace: lastFlag(line, '--namespace')?.text || settings.namespace,
    values: layersOf(args, line),
    kubeVersion: lastFlag(line, '--kube-version')?.text || undefined,
    apiVersions: textsOf('--api-versions'),
    hasCluster: command !== 'template' || isOn(line, '--validate') || lastFlag(line, '--dry-run')?.text === 'server',
    looksUp: true,
    isUpgrade: isOn(line, '--is-upgrade') || (command === 'upgrade' && !isOn(line, '--install')),
    includeCrds: includesCrds(line),
    skipHooks: isOn(line, '--no-hooks'),
    skipTests: isOn(line, '--skip-tests'),
    skipSchemaValidation: isOn(line, '--skip-schema-validation'),
    serverSideApply: serverSide && serverSide.text !== 'auto' ? isOn(line, '--server-side') : undefined,
    showOnly: textsOf('--show-only'),
    needsFiles: true,
    at: argumentOrigin(args, line.name ?? line.chart),
  };
}
