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
  'A PATH is a file, a folder, a kustomize root, a chart or its .tgz, a Flux or Argo CD repository, or - for standard input.';

const FIRST_STEPS = [
  ['whyenv resolve overlays/prod', 'What does each container get?'],
  ['whyenv explain LOG_LEVEL ./chart -f prod.yaml', 'Which line do I edit?'],
  ['whyenv diff main...HEAD', 'What does this branch change?'],
  ['whyenv open --pull .', 'Show the whole cluster in the browser.'],
] as const;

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
      'Nothing is contacted unless you give --pull or --from-cluster.',
      ...section('Examples', FIRST_STEPS),
      '',
      'whyenv COMMAND --help lists a command’s options, helm’s flags and the settings. whyenv --version prints the version.',
    ];
  }
  const { about, flags, formats, reads, takesRevisions, examples = [] }: Command = COMMANDS[name];
  const aboutFlag = (flag: FlagName): string =>
    flag === 'format' && formats ? `One of ${formats.join(', ')}. Default: ${formats[0]}.` : FLAGS[flag].about;
  return [
    `Usage: ${synopsisOf(name).replace(/ -- COMMAND$|$/, ' [options]$&')}`,
    '',
    about,
    ...(reads ? [takesRevisions ? REVISIONS : PATHS] : []),
    ...(examples.length > 0 ? ['', 'Examples:', ...examples.map((example) => `  whyenv ${name} ${example}`)] : []),
    ...section(
      'Options',
      [...flags, 'help' as const].map((flag) => [flagText(flag), aboutFlag(flag)]),
    ),
    ...(reads ? settings() : []),
  ];
}
