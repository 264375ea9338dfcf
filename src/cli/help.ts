import { readFileSync } from 'node:fs';
import {
  CHART_FLAGS,
  CLUSTER_FLAGS,
  COMMANDS,
  CONFIG_FLAGS,
  type Command,
  type CommandName,
  FLAGS,
  type FlagName,
  flagText,
  SETTING_FLAGS,
  synopsisOf,
} from './usage.ts';

export function version(): string {
  const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

function section(title: string, rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([term]) => term.length));
  return ['', `${title}:`, ...rows.map(([term, about]) => `  ${term.padEnd(width)}  ${about}`)];
}

const PATHS =
  'A PATH is a file, a folder, a kustomize root, a chart or its .tgz, a saved scenario, or - for standard input.';

const REVISIONS =
  'Revisions are as for git diff: HEAD~1 HEAD, main...HEAD, or none for the work tree. Two folders work too. A PATH narrows the answer to the builds and edits under it.';

const flagSection = (title: string, flags: object): string[] =>
  section(
    title,
    (Object.keys(flags) as FlagName[]).map((name) => [flagText(name), FLAGS[name].about]),
  );

const settings = (): string[] => [
  ...flagSection('Charts', CHART_FLAGS),
  ...flagSection('Settings', SETTING_FLAGS),
  ...flagSection('Config', CONFIG_FLAGS),
  ...flagSection('The live cluster', CLUSTER_FLAGS),
];

export function help(name: CommandName | undefined): string[] {
  if (name === undefined) {
    const names = Object.keys(COMMANDS) as CommandName[];
    return [
      'whyenv shows every environment variable of a Kubernetes container: its value, the source that won, and why.',
      ...section(
        'Commands',
        names.map((each) => [synopsisOf(each), COMMANDS[each].about]),
      ),
      '',
      PATHS,
      ...settings(),
      '',
      'Run whyenv COMMAND --help for the options of a command, and whyenv --version for the version.',
    ];
  }
  const { about, flags, formats, reads, takesRevisions }: Command = COMMANDS[name];
  const aboutFlag = (flag: FlagName): string =>
    flag === 'format' && formats ? `One of ${formats.join(', ')}. Default: ${formats[0]}.` : FLAGS[flag].about;
  return [
    `Usage: ${synopsisOf(name)} [options]`,
    '',
    about,
    ...(reads ? [takesRevisions ? REVISIONS : PATHS] : []),
    ...section(
      'Options',
      [...flags, 'help' as const].map((flag) => [flagText(flag), aboutFlag(flag)]),
    ),
    ...(reads ? settings() : []),
  ];
}
