/** Wrong use, or input that cannot be read. It is printed without a stack, and the exit code is 2. */
export class UsageError extends Error {}

export interface Flag {
  /** What follows the flag, for the help. A flag without it is a switch. */
  readonly value?: string;
  readonly short?: string;
  readonly multiple?: true;
  readonly about: string;
}

export const SETTING_FLAGS = {
  namespace: { value: 'NAME', short: 'n', about: 'The namespace of objects that name none. Default: default.' },
  complete: { about: 'The files are the whole cluster, so what they lack is an error.' },
  kubernetes: { value: 'RELEASE', about: 'The release of Kubernetes. Default, as for each release: the newest.' },
  kustomize: { value: 'RELEASE', about: 'The release of kustomize.' },
  helm: { value: 'RELEASE', about: 'The release of Helm.' },
  flux: { value: 'RELEASE', about: 'The release of Flux.' },
  'kustomize-root': {
    value: 'FOLDER',
    about: 'The kustomization or entry folder to build, where a folder holds several.',
  },
  destination: { value: 'CLUSTER', about: 'The cluster to show, where Argo CD or Flux deploys to several.' },
  repository: {
    value: 'URL',
    about: 'The git repository that the files are from, or URL#BRANCH. Default: the likeliest.',
  },
  'server-side': { value: '[true|false]', about: 'Objects are applied server-side. Default: with Helm 4 and Flux.' },
  'build-env': {
    value: 'NAME[=VALUE]',
    multiple: true,
    about: 'A variable of the shell that ran kustomize. NAME alone reads yours.',
  },
  vcluster: { value: 'RELEASE', about: 'The pods run in a vcluster of this release.' },
  'postgres-operator': { value: 'RELEASE', about: 'The release of postgres-operator.' },
  olm: { value: 'RELEASE', about: 'The release of the Operator Lifecycle Manager.' },
  webhook: { value: 'ID', multiple: true, about: 'Switches an admission webhook on.' },
  image: { value: 'IMAGE=FILE', multiple: true, about: 'The Dockerfile or config JSON of an image.' },
} as const satisfies Record<string, Flag>;

/** Those that go into `helmArgs` under the same name. */
export const HELM_FLAGS = {
  values: { value: 'FILE', short: 'f', multiple: true, about: 'A values file. A later one beats an earlier one.' },
  set: { value: 'KEY=VALUE', multiple: true, about: 'Sets values: a.b=1,c[0]=x.' },
  'set-string': { value: 'KEY=VALUE', multiple: true, about: 'The same, and each value stays text.' },
  'set-file': { value: 'KEY=FILE', multiple: true, about: 'Sets a value to the content of a file.' },
  'set-json': { value: 'KEY=JSON', multiple: true, about: 'Sets a value to JSON.' },
  'set-literal': { value: 'KEY=VALUE', multiple: true, about: 'Sets one value to the text as it is.' },
  'kube-version': { value: 'RELEASE', about: '.Capabilities.KubeVersion. Default: --kubernetes, or else Helm’s own.' },
  'api-versions': { value: 'API', short: 'a', multiple: true, about: 'Adds to .Capabilities.APIVersions.' },
  'is-upgrade': { about: 'Sets .Release.IsUpgrade.' },
  'no-hooks': { about: 'Leaves out the hooks.' },
  'skip-tests': { about: 'Leaves out the tests.' },
  'skip-schema-validation': { about: 'Does not hold the values to values.schema.json.' },
} as const satisfies Record<string, Flag>;

export const CHART_FLAGS = {
  ...HELM_FLAGS,
  'release-name': { value: 'NAME', about: 'The release’s name. It may also stand before the chart, as for helm.' },
  'name-template': { value: 'NAME', about: 'The same, under helm’s name for it.' },
  pull: { about: 'Fetches the charts and dependencies that the files lack, with your helm.' },
  'plain-http': { about: 'Makes --pull reach oci:// registries without TLS.' },
  repo: { value: 'URL', about: 'The repository from which --pull fetches the chart that is named.' },
  'chart-version': { value: 'VERSION', about: 'The version of that chart. --version VERSION does the same.' },
} as const satisfies Record<string, Flag>;

export const CONFIG_FLAGS = {
  config: { value: 'FILE', about: 'The config file. Default: the nearest .whyenv.yaml.' },
  'no-config': { about: 'Reads no config file.' },
  build: { value: 'NAME', about: 'A build that the config names, in place of paths.' },
} as const satisfies Record<string, Flag>;

export const CLUSTER_FLAGS = {
  'from-cluster': {
    about: 'Takes objects from your kubectl, read-only. A PATH is then optional, and may be deploy/api.',
  },
  context: { value: 'NAME', about: 'The context of kubectl.' },
  kubeconfig: { value: 'FILE', about: 'The kubeconfig of kubectl.' },
  'all-namespaces': { short: 'A', about: 'Reads every namespace.' },
  'read-secrets': { about: 'Reads the values of Secrets too, and masks them. Default: their keys alone.' },
} as const satisfies Record<string, Flag>;

export const FLAGS = {
  ...SETTING_FLAGS,
  ...CHART_FLAGS,
  ...CONFIG_FLAGS,
  ...CLUSTER_FLAGS,
  container: { value: 'NAME', short: 'c', about: 'Only this container: app, api, api/app or shop/Deployment/api/app.' },
  all: { about: 'Lists what is otherwise only counted, such as harmless Service links.' },
  'all-builds': { about: 'Answers for every overlay, chart and cluster in the folders, and not just one.' },
  'show-secrets': { about: 'Leaves secret values in.' },
  strict: { about: 'Hides every value, but for those on which a winner depends.' },
  hide: { value: 'NAME|FILE:LINE', multiple: true, about: 'Hides a value that would be left in.' },
  keep: { value: 'NAME|FILE:LINE', multiple: true, about: 'Leaves in a value that would be hidden.' },
  'own-only': { about: 'Leaves the runtime’s variables and the Service links out of markdown, dotenv and shell.' },
  format: { value: 'FORMAT', about: 'The form of the output.' },
  json: { about: 'Short for --format json.' },
  compact: { about: 'Short for --format compact: JSON that states each Service link once.' },
  sarif: { about: 'Short for --format sarif.' },
  'fail-on': { value: 'SEVERITY', about: 'The least severity that exits 1: error (default), warning or info.' },
  ignore: { value: 'RULE', multiple: true, about: 'Leaves out the findings of a rule.' },
  since: { value: 'REV', about: 'Reports only the findings that are new since a git revision.' },
  'fail-on-empty': { about: 'An empty file, or no container at all, is an error.' },
  staged: { about: 'Compares a revision, or HEAD, with what is staged.' },
  cached: { about: 'The same as --staged.' },
  'no-index': { about: 'Takes the two words for folders, even where they are revisions too.' },
  'exit-code': { about: 'Exits 1 where an environment changes.' },
  url: { value: 'ADDRESS', about: 'The address of the app. Default: $WHYENV_URL, or where whyenv serves it.' },
  port: { value: 'PORT', short: 'p', about: 'The port on 127.0.0.1. Default: the first free one from 5480.' },
  'no-open': { about: 'Prints the address and starts no browser.' },
  help: { short: 'h', about: 'Prints help.' },
  version: { short: 'v', about: 'Prints the version.' },
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export type Flags = {
  readonly [Name in FlagName]?: (typeof FLAGS)[Name] extends { multiple: true }
    ? string[]
    : (typeof FLAGS)[Name] extends { value: string }
      ? string
      : boolean;
};

export interface Command {
  /** What comes before the paths. */
  readonly subject?: string;
  /** Whether git revisions come before the paths, which then follow `--` and are optional. */
  readonly takesRevisions?: boolean;
  /** Whether a command line of its own follows `--`. */
  readonly takesCommand?: boolean;
  /** Whether it takes paths, and with them every setting and the flags for charts. */
  readonly reads: boolean;
  readonly about: string;
  readonly flags: readonly FlagName[];
  /** The first is the default. */
  readonly formats?: readonly string[];
  /** For its help, each without `whyenv` and the command's name. */
  readonly examples?: readonly string[];
}

export const COMMANDS = {
  serve: {
    reads: false,
    about: 'Serves the app on loopback. This is what whyenv alone does.',
    flags: ['port', 'no-open'],
  },
  open: {
    reads: true,
    about: 'Serves the app and opens the input in it.',
    flags: ['container', 'port', 'no-open'],
    examples: ['overlays/prod', '--pull .'],
  },
  link: {
    reads: true,
    about: 'Prints a link to the input, and says which values it hid and which it doubts.',
    flags: ['container', 'url', 'strict', 'hide', 'keep', 'all', 'show-secrets'],
  },
  resolve: {
    reads: true,
    about: 'Prints each container’s table, or the report.',
    flags: ['container', 'all', 'all-builds', 'show-secrets', 'own-only', 'format', 'json', 'compact'],
    formats: ['table', 'json', 'compact', 'markdown', 'dotenv', 'shell'],
    examples: ['app.yaml', './chart -f prod.yaml', 'overlays/prod -c api --format dotenv --own-only'],
  },
  explain: {
    subject: 'NAME',
    reads: true,
    about: 'Says why a variable has its value and which line to edit, or why it is not set.',
    flags: ['container', 'all', 'all-builds', 'show-secrets'],
    examples: ['LOG_LEVEL overlays/prod -c api', 'LOG_LEVEL ./chart -f prod.yaml --set a=b', 'TZ . --all-builds'],
  },
  reach: {
    subject: 'KEY',
    reads: true,
    about: 'Says which containers a key, a chart’s value, or a whole ConfigMap or Secret reaches.',
    flags: ['all-builds'],
    examples: ['LOG_LEVEL .', 'secret/db .', 'db.host ./chart', 'prod.yaml:12 ./chart -f prod.yaml'],
  },
  run: {
    takesCommand: true,
    reads: true,
    about: 'Runs a command on this machine with a container’s variables.',
    flags: ['container'],
    examples: ['-c api overlays/dev -- npm start'],
  },
  check: {
    reads: true,
    about: 'Prints the findings, and exits 1 on errors.',
    flags: ['fail-on', 'ignore', 'since', 'fail-on-empty', 'all', 'format', 'json', 'sarif'],
    formats: ['text', 'json', 'sarif', 'github'],
  },
  diff: {
    takesRevisions: true,
    reads: true,
    about: 'Says what a commit, or any edit, does to each container’s environment.',
    flags: ['all', 'show-secrets', 'format', 'json', 'staged', 'cached', 'no-index', 'exit-code'],
    formats: ['text', 'json', 'markdown'],
  },
  'check-pod': {
    subject: 'ENV_FILE',
    reads: true,
    about: 'Holds the output of kubectl exec POD -- env against the files.',
    flags: ['container', 'all', 'show-secrets'],
  },
} as const satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

export const DEFAULT_PORT = 5480;

export function synopsisOf(name: CommandName): string {
  const { subject, reads, takesRevisions, takesCommand }: Command = COMMANDS[name];
  if (takesRevisions) return `whyenv ${name} [REV [REV]] [-- PATH…]`;
  return ['whyenv', name, subject, reads && 'PATH…', takesCommand && '-- COMMAND'].filter(Boolean).join(' ');
}

export function flagText(name: FlagName): string {
  const { short, value }: Flag = FLAGS[name];
  return `${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`;
}
