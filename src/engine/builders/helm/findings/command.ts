import { nearMiss } from '../../../api-server/decode.ts';
import type { Caveat } from '../../../model/caveat.ts';
import { defineRule, type Finding } from '../../../model/finding.ts';
import type { ChartInfo } from '../../chart-renderer.ts';
import { SWITCHES, VALUE_FLAGS } from '../args/flags.ts';
import { type Argument, type HelmArgs, isOn, lastFlag } from '../args/parse-args.ts';
import { argumentOrigin, DEFAULT_NAME } from '../args/request.ts';
import { shellWord } from '../args/split-command.ts';
import { isInRange } from '../chart/dependencies.ts';
import { namedBy } from '../chart/find.ts';
import { type Lack, missingChart, withoutLogin } from './missing.ts';

const badArguments = defineRule(
  'helm-invalid-arguments',
  'error',
  'Helm refuses the arguments in `helmArgs`.',
  'Correct the argument that the message names, as for `helm template`.',
);
const notModelled = defineRule(
  'helm-not-modelled',
  'warning',
  'The helm command depends on something outside the files: a post-renderer, earlier values, a shell variable, another version of the chart.',
  'Put what is missing into the files or the flags, or give whyenv the output of the real command.',
);

export function argumentFindings(args: readonly string[], { problems }: HelmArgs): Finding[] {
  return problems.map(({ index, realError, unknownFlag }) => {
    const meant = unknownFlag && nearMiss(unknownFlag, [...VALUE_FLAGS, ...SWITCHES]);
    return badArguments({
      at: argumentOrigin(args, { text: args[index] ?? '', index, offset: 0 }),
      summary: unknownFlag ? `Helm has no flag ${unknownFlag}.` : 'Helm refuses these arguments.',
      remedy: meant
        ? `Did you mean ${meant}?`
        : 'Give a release name, a chart, and flags: shop ./chart -f prod.yaml --set a=b.',
      realError,
    });
  });
}

/** For a chart that is not among the files. */
export function chartLack(args: readonly string[], line: HelmArgs, reference: Argument): Lack {
  const at = argumentOrigin(args, reference);
  const text = withoutLogin(reference.text);
  const given = lastFlag(line, '--repo')?.text;
  const [repository, wanted] = [given && withoutLogin(given), lastFlag(line, '--version')?.text];
  const { name, version = wanted } = namedBy(text);
  const isRemote = repository !== undefined || /^\w+:\/\/|^[^./][^/]*\/[^/]+$/.test(text);
  const flags = [...(repository ? ['--repo', repository] : []), ...(wanted ? ['--version', wanted] : [])];
  const command = ['helm', 'pull', text, ...flags, '--untar'].map(shellWord).join(' ');
  const message = `The chart ${text} is not among the files.`;
  const remedy = isRemote
    ? `Add its folder or its .tgz. From a repository, \`${command}\` fetches it.`
    : 'Add its folder, with Chart.yaml, or correct the path.';
  return {
    name: `chart ${name}`,
    chart: isRemote
      ? { ...at, name, version, repository: repository ?? text.slice(0, text.lastIndexOf('/')), command }
      : undefined,
    caveat: { ...at, message },
    finding: missingChart({ at, summary: message, remedy }),
  };
}

const SHELL_VARIABLE = /=(?:\$[A-Z_][A-Z\d_]*(?:,|$)|[^,]*\$\{[A-Z_{]|\$\([a-z]+ )/;

/** What a line depends on that the files do not hold. */
export function commandCaveats(
  args: readonly string[],
  line: HelmArgs,
  chart: ChartInfo | undefined,
): { findings: Finding[]; caveats: Caveat[] } {
  const reuse = ['--reuse-values', '--reset-then-reuse-values'].find((name) => isOn(line, name));
  const version = lastFlag(line, '--version');
  const isOtherVersion = version && chart && !isInRange(version.text, chart.version);
  const isNameMade =
    !line.name && (line.command !== 'template' || lastFlag(line, '--name-template')?.text.includes('{{'));
  const doubts: (readonly [Argument | undefined, string])[] = [
    [lastFlag(line, '--post-renderer'), 'A post-renderer edits the objects after Helm, and whyenv does not run it.'],
    [
      reuse ? lastFlag(line, reuse) : undefined,
      `${reuse} keeps the values of the installed release. Add the output of helm get values as the first -f.`,
    ],
    [
      isOtherVersion ? version : undefined,
      `The command asks for version ${version?.text} of the chart, and the files hold ${chart?.version}.`,
    ],
    [isNameMade ? line.chart : undefined, `Helm makes up the release’s name. Here it is ${DEFAULT_NAME}.`],
    ...line.sets.map(
      (set) =>
        [
          SHELL_VARIABLE.test(set.text) ? set : undefined,
          `This ${set.name} seems to hold a shell variable, which is taken as it is written.`,
        ] as const,
    ),
  ];
  const placed = doubts.flatMap(([argument, message]) =>
    argument ? [{ at: argumentOrigin(args, argument), message }] : [],
  );
  return {
    findings: placed.map(({ at, message }) => notModelled({ at, summary: message })),
    caveats: placed.map(({ at, message }) => ({ ...at, message })),
  };
}
