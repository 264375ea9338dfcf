import { containerWith } from '../engine/model/container.ts';
import type { Finding } from '../engine/model/finding.ts';
import { mapKeeping } from '../engine/model/lists.ts';
import { MASK } from '../engine/model/secrecy.ts';
import type { Value } from '../engine/model/value.ts';
import { knownText } from '../engine/model/value.ts';
import type {
  Build,
  Candidate,
  ClusterObjects,
  Container,
  ExpansionStep,
  JsonObject,
  KeyPlace,
  Report,
  Row,
  Word,
} from '../engine/report.ts';
import { resolve } from '../engine/resolve.ts';
import type { Scenario } from '../engine/scenario.ts';
import { secrecyOf } from '../engine/secrecy/apply.ts';
import type { Secrecy } from '../engine/secrecy/index.ts';
import { maskedValue, withoutNames } from '../engine/secrecy/masked.ts';
import type { MarkedFix } from '../engine/secrecy/messages.ts';
import { manifestMasker } from './redaction/manifests.ts';
import { replaceRanges } from './redaction/replace.ts';

export { maskedValue, withoutNames };

function maskStep(step: ExpansionStep, masked: Value | undefined): ExpansionStep {
  if (step.outcome === 'expanded')
    return { ...step, value: maskedValue({ ...step, secret: step.secret || masked === undefined }) };
  // What looks like a reference to nothing may be a piece of the password.
  const isPiece = masked === undefined || step.secret;
  return isPiece ? { text: MASK, outcome: step.outcome, value: MASK, secret: true, reason: 'It is masked.' } : step;
}

function maskSource<Source extends Candidate | Word>(source: Source): Source {
  const { secret, masked, written, steps } = source;
  if (!secret) return source;
  const value = maskedValue(source);
  if (written === undefined && !steps) return { ...source, value };
  const isAsWritten = steps?.length === 0 || knownText(written ?? '') === knownText(source.value);
  return {
    ...source,
    value,
    ...(written !== undefined && { written: isAsWritten ? value : maskedValue({ value: written, secret }) }),
    ...(steps && { steps: steps.map((step) => maskStep(step, masked)) }),
  };
}

/** A row with its secret values masked. */
export function maskRow<AnyRow extends Row>(row: AnyRow): AnyRow {
  const winner = maskSource(row.secret && !row.winner.secret ? { ...row.winner, secret: true } : row.winner);
  const shadowed = mapKeeping(row.shadowed, maskSource);
  return winner === row.winner && shadowed === row.shadowed ? row : { ...row, value: winner.value, winner, shadowed };
}

/** A copy of one container with its secret values masked. `names` are its report's `secretNames`. */
export function maskContainer(container: Container, names = container.secretNames): Container {
  const words = mapKeeping(container.words, maskSource);
  const valuesOf = (field: Word['field']): Value[] =>
    words.flatMap((word) => (word.field === field ? [word.value] : []));
  const changes = {
    words,
    ...(container.command && { command: valuesOf('command') }),
    ...(container.args && { args: valuesOf('args') }),
    ownEnv: mapKeeping(container.ownEnv, maskRow),
    unset: mapKeeping(container.unset, (row) => ({ ...row, candidates: mapKeeping(row.candidates, maskSource) })),
    ...(names && { secretNames: undefined }),
  };
  return withoutNames(containerWith(container, changes, maskRow), names);
}

/** A line of a password may look like an assignment, so only names of the usual form stay. */
function maskObjects(objects: ClusterObjects): ClusterObjects {
  const maskKey = (key: KeyPlace): KeyPlace =>
    key.assigns ? { ...key, assigns: key.assigns.filter((name) => /^[A-Z]+(?:_[A-Z\d]+)+$/.test(name)) } : key;
  const masked = { ...objects, data: objects.data.map((object) => ({ ...object, keys: object.keys.map(maskKey) })) };
  return Object.defineProperty(masked, 'placesOf', { value: objects.placesOf });
}

const maskFix = (fix: MarkedFix): MarkedFix =>
  fix.secret ? { ...fix, edits: fix.edits.map((edit) => ({ ...edit, text: edit.text && MASK })) } : fix;

const maskFinding = (finding: Finding): Finding =>
  finding.fixes?.some(({ secret }: MarkedFix) => secret) ? { ...finding, fixes: finding.fixes.map(maskFix) } : finding;

/** A build's settings repeat Helm's arguments. Where nothing says which are secret, all that are assigned are masked. */
function maskBuild(build: Build, secrecy: () => Secrecy | undefined): Build {
  const { helmArgs } = build.settings;
  if (!helmArgs?.some((arg) => /^--set|^--pass|token|@/.test(arg))) return build;
  const ranges = secrecy()?.inHelmArgs;
  const maskArg = (arg: string, index: number): string =>
    ranges
      ? replaceRanges(
          arg,
          ranges.filter(({ line }) => line === index + 1),
          () => MASK,
          true,
        )
      : /^--pass|token$/.test(helmArgs[index - 1] ?? '')
        ? MASK
        : arg.replace(/(?<==|:\/\/).+/s, MASK);
  return { ...build, settings: { ...build.settings, helmArgs: helmArgs.map(maskArg) } };
}

/**
 * A copy of a report with every secret value masked, as the engine has marked them. `scenario` is needed only for the
 * `manifests` and `helmArgs` of a report that was itself copied, or cut down to some of its containers.
 */
export function maskReport(report: Report, scenario?: Scenario): Report {
  const names = report.secretNames;
  const lazily = <Key extends keyof Report>(key: Key, make: () => Report[Key]): PropertyDescriptor => {
    let made: { value: Report[Key] } | undefined;
    const get = (): Report[Key] => {
      made ??= { value: withoutNames(make(), names) };
      return made.value;
    };
    return { enumerable: key in report, configurable: true, get };
  };
  let original = secrecyOf(report) || !scenario ? report : undefined;
  const whole = (): Report => {
    original ??= resolve(scenario as Scenario);
    return original;
  };
  const maskManifests = (): JsonObject[] =>
    report.manifests.length === 0 ? [] : report.manifests.map(manifestMasker(whole()));
  const withoutArgs = (build: Build): Build => maskBuild(build, () => secrecyOf(whole()));
  const keys = (Object.keys(report) as (keyof Report)[]).filter(
    (key) => !/^(?:manifests|objects|builds?|secretNames)$/.test(key),
  );
  const { gitops, findings, containers, kustomize } = report;
  const releases = gitops?.releases.map((release) => ({ ...release, values: release.values.map(maskRow) }));
  const copy = {
    ...Object.fromEntries(keys.map((key) => [key, report[key]])),
    containers: containers.map((container) => maskContainer(container, names)),
    findings: withoutNames(findings.map(maskFinding), names),
    ...(kustomize && { kustomize: withoutNames(kustomize, names) }),
    ...(gitops && { gitops: { ...gitops, releases } }),
  };
  return Object.defineProperties(copy, {
    build: lazily('build', () => report.build && withoutArgs(report.build)),
    builds: lazily('builds', () => report.builds?.map(withoutArgs)),
    manifests: lazily('manifests', maskManifests),
    objects: lazily('objects', () => report.objects && maskObjects(report.objects)),
  }) as unknown as Report;
}
