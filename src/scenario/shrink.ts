import { entriesAt, itemsAt, type Node } from '../engine/model/node.ts';
import { type Origin, originOf } from '../engine/model/origin.ts';
import { kubectlDialect } from '../engine/read/dialect.ts';
import { countLines, readDocuments } from '../engine/read/documents.ts';
import type { Container, Report } from '../engine/report.ts';
import { defaultEngine, resolve } from '../engine/resolve.ts';
import type { Scenario, Side } from '../engine/scenario.ts';
import { outcomeOf } from './outcome.ts';
import { sideSettings } from './redact.ts';

/** Each try resolves the scenario again. When they run out, what is left stays. */
const MOST_TRIES = 300;

/** Lines that can go together: a document, an item of a List, or an entry of a kustomization. */
interface Piece {
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
}

const isKustomization = (file: string): boolean => /(?:^|\/)kustomization(?:\.ya?ml)?$/i.test(file);

function piecesOf(file: string, text: string): Piece[] {
  if (!/\.ya?ml$|^[^.]*$/.test(file)) return [];
  const lines = text.split('\n');
  const itemPiece = (item: Node): Piece[] => {
    const origin = originOf(item);
    return origin && /^\s*- +$/.test(lines[origin.line - 1]?.slice(0, origin.column - 1) ?? '') ? [origin] : [];
  };
  return readDocuments(file, text, kubectlDialect).flatMap(({ source, root }) => {
    if (isKustomization(file)) return [...entriesAt(root).values()].flatMap((list) => itemsAt(list).flatMap(itemPiece));
    const items = itemsAt(root, 'items').flatMap(itemPiece);
    if (items.length > 0) return items;
    const line = source.firstLine - Number(lines[source.firstLine - 2]?.startsWith('---') ?? false);
    return [{ file, line, endLine: source.firstLine + countLines(source.text.replace(/\n$/, '')) }];
  });
}

function withoutPieces(scenario: Scenario, pieces: readonly Piece[]): Scenario {
  const cuts = new Map<string, Set<number>>();
  for (const { file, line, endLine } of pieces) {
    const cut = cuts.get(file) ?? new Set();
    for (let at = line; at <= endLine; at += 1) cut.add(at);
    cuts.set(file, cut);
  }
  const files = Object.entries(scenario.files).map(([file, text]) => {
    const cut = cuts.get(file);
    return [
      file,
      cut
        ? text
            .split(/(?<=\n)/)
            .filter((_, index) => !cut.has(index + 1))
            .join('')
        : text,
    ];
  });
  return { ...scenario, files: Object.fromEntries(files) };
}

function withoutFiles(scenario: Scenario, files: readonly string[]): Scenario {
  const gone = new Set(files);
  return { ...scenario, files: Object.fromEntries(Object.entries(scenario.files).filter(([file]) => !gone.has(file))) };
}

/** Everything about the container that shrinking must keep, on the scenario itself and on both sides of a comparison. */
function answerOf(scenario: Scenario, id: string): { kept: string; problems: Set<string> } {
  const compare = scenario.view?.compare;
  const problems = new Set<string>();
  const kept = [{}, ...(compare ? [compare.left, compare.right] : [])].map((side: Side) => {
    const report = resolve({ files: scenario.files, settings: sideSettings(scenario, side) });
    const wanted = side.container ?? id;
    const container = report.containers.find((each) => each.id === wanted);
    for (const { severity, rule, file } of report.findings) if (severity !== 'info') problems.add(`${rule} ${file}`);
    for (const missing of report.kustomize?.missing ?? []) problems.add(missing);
    const rules = report.findings.flatMap(({ containers, rule }) => (containers?.includes(wanted) ? [rule] : []));
    return [container && outcomeOf(container, true), rules.sort()];
  });
  return { kept: JSON.stringify(kept), problems };
}

/** The lines that the container's answer points at. They are not worth a try. */
function usedLines(container: Container): Map<string, number[]> {
  const origins: Partial<Origin>[] = container.env.flatMap((row) => [row.winner, ...row.shadowed]);
  const lines = new Map<string, number[]>();
  for (const { file, line } of origins.concat(container)) {
    if (file !== undefined && line !== undefined)
      lines
        .set(file, lines.get(file) ?? [])
        .get(file)
        ?.push(line);
  }
  return lines;
}

const containerIn = (report: Report, id: string): Container | undefined =>
  report.containers.find((each) => each.id === id);

/**
 * Leaves out the files, documents and kustomization entries that one container does not need. A cut is kept only
 * where resolving again gives that container the same answer and brings no new problem.
 */
export function shrink(scenario: Scenario, containerId: string): Scenario {
  const report = resolve(scenario);
  if (!containerIn(report, containerId)) return scenario;
  const root = report.kustomize?.root;
  const wanted = answerOf(scenario, containerId);
  let current = root ? { ...scenario, settings: { ...scenario.settings, kustomizeRoot: root } } : scenario;
  let tries = 0;
  // A template is kept or dropped whole, and never altered.
  const inputs = defaultEngine.listInputs(scenario);
  const ofCharts = new Set(
    inputs.flatMap(({ path, role }) => (role === 'template' || role === 'values' ? [path] : [])),
  );

  /** Cuts as many of the parts as it can, by halves, and says whether it cut any. */
  const cut = <Part>(parts: readonly Part[], without: (from: Scenario, gone: readonly Part[]) => Scenario): boolean => {
    const from = current;
    let gone: readonly Part[] = [];
    const groups = [parts];
    for (let group = groups.shift(); group?.length && tries < MOST_TRIES; group = groups.shift()) {
      tries += 1;
      const smaller = without(from, gone.concat(group));
      const { kept, problems } = answerOf(smaller, containerId);
      if (kept === wanted.kept && [...problems].every((problem) => wanted.problems.has(problem))) {
        [current, gone] = [smaller, gone.concat(group)];
      } else if (group.length > 1) {
        groups.push(group.slice(0, group.length >> 1), group.slice(group.length >> 1));
      }
    }
    return gone.length > 0;
  };
  const cutUnreadFiles = (): void => {
    const now = resolve(current);
    const read = new Set(now.kustomize?.files);
    const used = usedLines(containerIn(now, containerId) as Container);
    tries = Math.min(tries, MOST_TRIES - 20);
    cut(
      Object.keys(current.files).filter((file) => !read.has(file) && !used.has(file)),
      withoutFiles,
    );
  };
  const cutPieces = (inKustomizations: boolean): boolean => {
    const used = usedLines(containerIn(resolve(current), containerId) as Container);
    const isFree = ({ file, line, endLine }: Piece): boolean =>
      !used.get(file)?.some((at) => at >= line && at <= endLine);
    const files = Object.entries(current.files).filter(
      ([file]) => isKustomization(file) === inKustomizations && !ofCharts.has(file),
    );
    // An overlay lists its patches after the resources that they need, so the later entries have to go first.
    const pieces = files.flatMap(([file, text]) => piecesOf(file, text)).filter(isFree);
    const didCut = cut(pieces.reverse(), withoutPieces);
    cutUnreadFiles();
    return didCut;
  };

  cutUnreadFiles();
  // One cut can free another, as a patch does its target.
  for (let round = 0; round < 3; round += 1) if (![cutPieces(true), cutPieces(false)].includes(true)) break;
  const { file, ...view } = current.view ?? {};
  const isOpen = file !== undefined && Object.hasOwn(current.files, file);
  return { ...current, view: { ...view, ...(isOpen && { file }), container: containerId } };
}
