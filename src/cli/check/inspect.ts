import { existsSync } from 'node:fs';
import type { Caveat } from '../../engine/model/caveat.ts';
import type { Finding } from '../../engine/model/finding.ts';
import { HELM_ARGS } from '../../engine/model/helm-summary.ts';
import type { Origin } from '../../engine/model/origin.ts';
import { type Checked, checkBuilds } from '../../engine/query/check-builds.ts';
import { emptyFileFinding, noContainersFinding } from '../../engine/query/emptiness.ts';
import { findSilencers, type Silencer } from '../../engine/query/silence.ts';
import { isForTests, unusedValuesFinding } from '../../engine/query/unused-values.ts';
import type { BuildFindings } from '../../engine/report.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import { isChartFile } from '../../intake/choose.ts';
import type { Invocation } from '../arguments.ts';
import { type Disk, REAL_DISK } from '../input/disk.ts';
import { flagForChart } from '../input/helm-args.ts';
import { type Input, readInput } from '../input/index.ts';
import { textIn, unusedValuesIn } from '../input/unused-values.ts';
import { withPlaces } from '../output/pieces.ts';
import { tellUnread } from '../session.ts';
import { emptyFilesOf } from './empty-files.ts';
import { asFound, asOnDisk } from './on-disk.ts';
import { buildsOf, type Target, targetsOf } from './targets.ts';

/** All that the builds under some paths have to say. Each `file` is as the shell knows it. */
export interface Inspection extends Checked {
  readonly files: Readonly<Record<string, string>>;
  readonly silencers: readonly Silencer[];
  /** The ids of the builds that fail. */
  readonly failed: readonly string[];
  /** Those of the command line, for the places in them. */
  readonly helmArgs?: readonly string[];
}

/** The other commands read past a prompt or a fence. kubectl does not. */
const asApplied = (finding: Finding): Finding =>
  finding.rule === 'text-set-aside' ? { ...finding, severity: 'error' } : finding;

function* findingsOf(input: Input, target: Target): Generator<BuildFindings> {
  const { named, invocation } = target;
  const worded = <Said extends Caveat & Partial<Finding>>(said: Said): Said => {
    const fields = (['message', 'summary', 'remedy'] as const).filter((field) => said[field] !== undefined);
    return { ...said, ...Object.fromEntries(fields.map((field) => [field, withPlaces(input, said[field] ?? '')])) };
  };
  const onDisk = <Said extends Partial<Origin>>(said: Said): Said => {
    if (said.file === HELM_ARGS && named && invocation.config) {
      const { line } = named;
      return { ...said, file: invocation.config.file, line, column: 1, endLine: line, endColumn: 1 };
    }
    return said.file === undefined ? said : { ...said, file: input.pathOf(said.file) };
  };
  const placed = (finding: Finding): Finding =>
    onDisk(finding.related ? { ...finding, related: finding.related.map(onDisk) } : finding);
  const isFound = input.isFromDisk && flagForChart(invocation.flags) === undefined;
  for (const report of defaultEngine.checkAll(input.scenario, buildsOf(input, target))) {
    const { build, kustomize, containers, failed } = report;
    const findings = report.findings.map(asApplied).map((finding) => (input.isFromDisk ? asOnDisk(finding) : finding));
    if (named && !failed && containers.length === 0) {
      const isError = invocation.flags['fail-on-empty'] === true;
      const nothing = noContainersFinding(`The build ${named.name}`, report.caveats.length === 0, isError);
      findings.push({ ...nothing, file: HELM_ARGS });
    }
    yield {
      build: named ? { ...build, id: named.name } : build,
      kustomize,
      containers,
      failed,
      findings: findings
        .map(worded)
        .map(placed)
        .map((finding) => (isFound ? asFound(finding, invocation) : finding)),
      caveats: report.caveats.map(worded).map<Caveat>(onDisk),
    };
  }
}

/** The values files for which no target stands. Someone who gives helm's flags, or names a build, has chosen. */
function unusedValuesOf(inputs: readonly Input[], { flags }: Invocation): Map<string, string> | undefined {
  const hasChart = inputs.some(
    ({ scenario, isFromDisk }) => isFromDisk && Object.keys(scenario.files).some(isChartFile),
  );
  if (!hasChart || (flags.build ?? flagForChart(flags)) !== undefined) return undefined;
  const isOwn = (name: string, { pathOf }: Input): boolean => !isForTests(name) && existsSync(pathOf(name));
  return new Map(
    unusedValuesIn(inputs, isOwn).map(({ input, name }) => [input.pathOf(name), textIn(input, name) ?? '']),
  );
}

/** Builds all that a command's paths hold, on the real disk or in a revision that stands in its place. */
export async function inspect(invocation: Invocation, disk: Disk = REAL_DISK): Promise<Inspection> {
  const results: BuildFindings[] = [];
  const inputs: Input[] = [];
  const files = new Map<string, string>();
  const empty = new Set<string>();
  let helmArgs: readonly string[] | undefined;
  for (const target of targetsOf(invocation)) {
    const input = await readInput(target.invocation, {
      disk,
      mayBeEmpty: disk !== REAL_DISK || target.covered.length > 0,
    });
    const own = [...findingsOf(input, target)];
    results.push(...own);
    inputs.push(input);
    const summaries = own.map(({ kustomize }) => kustomize);
    if (disk === REAL_DISK && own.length > 0) tellUnread(target.invocation, input, summaries);
    for (const [file, text] of Object.entries(input.scenario.files)) files.set(input.pathOf(file), text);
    for (const file of emptyFilesOf(input, target.invocation, disk)) empty.add(file);
    if (!target.named) helmArgs = input.scenario.settings?.helmArgs;
  }
  const checked = checkBuilds(results);
  const isError = invocation.flags['fail-on-empty'] === true;
  const unused = unusedValuesOf(inputs, invocation);
  const texts = Object.fromEntries([...files, ...(unused ?? [])]);
  return {
    ...checked,
    findings: [
      // One chart's build does not know what the others are made with.
      ...checked.findings.filter(({ rule }) => !unused || rule !== 'helm-values-not-used'),
      ...Array.from(unused?.keys() ?? [], unusedValuesFinding),
      ...Array.from(empty, (file) => emptyFileFinding(file, isError)),
    ],
    files: texts,
    silencers: findSilencers(texts),
    failed: results.flatMap(({ build, failed }) => (failed ? build.id : [])),
    helmArgs,
  };
}
