import type { Started } from '../kubelet/run-pod.ts';
import { derived } from '../model/caches.ts';
import type { Finding } from '../model/finding.ts';
import { type Origin, originOf } from '../model/origin.ts';
import { byText } from '../model/prose.ts';

const SEVERITIES = ['error', 'warning', 'info'];

/** For a rule, the plainer rules that it makes needless for the same variable and container. */
const ECHOES: ReadonlyMap<string, readonly string[]> = new Map([
  ['server-side-duplicate', ['duplicate-env']],
  ['helm-chart-sets-variable', ['duplicate-env']],
  ['patch-lifts-reference', ['forward-reference']],
  ['vcluster-link-dropped', ['forward-reference', 'undefined-reference']],
]);

const keyOf = derived((finding: Finding): string => {
  const { rule, file, line, column, message, variable, fixes } = finding;
  // One missing object is one thing to mend, however many lines refer to it.
  if (rule === 'not-provided') return `${finding.severity}\n${message}`;
  // Two containers that need different edits keep a finding each.
  const edit = fixes?.[0]?.edits[0];
  return [rule, file, line, column, variable, edit?.file, edit?.line, message].join('\n');
});

/** Finds the containers whose text holds a line. */
function containersAt(started: readonly Started[]): (finding: Finding) => string[] {
  let byFile: Map<string, { id: string; range: Origin }[]> | undefined;
  const index = (): Map<string, { id: string; range: Origin }[]> => {
    const ranges = new Map<string, { id: string; range: Origin }[]>();
    for (const { id, spec } of started) {
      const range = originOf(spec);
      if (range && !ranges.get(range.file)?.push({ id, range })) ranges.set(range.file, [{ id, range }]);
    }
    for (const list of ranges.values()) list.sort((a, b) => a.range.line - b.range.line);
    return ranges;
  };
  return ({ file, line }) => {
    if (file === undefined || line === undefined) return [];
    byFile ??= index();
    const ranges = byFile.get(file) ?? [];
    let [low, high] = [0, ranges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ranges[middle]?.range.line ?? 0) <= line) low = middle + 1;
      else high = middle;
    }
    const ids: string[] = [];
    for (let each = ranges[--low]; each && each.range.endLine >= line; each = ranges[--low]) ids.unshift(each.id);
    return ids;
  };
}

/** A stage that knows why a variable went wrong has said all that a plainer rule would. */
function withoutEchoes(findings: readonly Finding[]): Finding[] {
  const subjects = (rule: string, { variable, containers = [] }: Finding): string[] =>
    containers.map((id) => `${rule}\n${id}\n${variable}`);
  const said = new Set(
    findings.flatMap((finding) => (ECHOES.get(finding.rule) ?? []).flatMap((echo) => subjects(echo, finding))),
  );
  if (said.size === 0) return [...findings];
  return findings.filter(
    (finding) => !finding.containers || !subjects(finding.rule, finding).every((each) => said.has(each)),
  );
}

/** Says each thing once, ties it to the containers that it is about, and puts errors first. */
export function collectFindings(general: readonly Finding[], started: readonly Started[]): Finding[] {
  const merged = new Map<string, { finding: Finding; ids: Set<string> }>();
  const add = (finding: Finding, ids: readonly string[]): void => {
    const entry = merged.get(keyOf(finding)) ?? { finding, ids: new Set() };
    merged.set(keyOf(finding), entry);
    for (const id of ids) entry.ids.add(id);
  };
  for (const { id, findings } of started) for (const finding of findings) add(finding, [id]);
  const around = containersAt(started);
  for (const finding of general)
    add(finding, finding.containers ?? (merged.has(keyOf(finding)) ? [] : around(finding)));
  const tied = Array.from(merged.values(), ({ finding, ids }) =>
    ids.size > 0 ? { ...finding, containers: [...ids] } : finding,
  );
  return withoutEchoes(tied).sort(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      // What is wrong in the chosen release comes before what would differ in another.
      Number(a.rule === 'release-differs') - Number(b.rule === 'release-differs') ||
      byText(a.file ?? '', b.file ?? '') ||
      (a.line ?? 0) - (b.line ?? 0),
  );
}
