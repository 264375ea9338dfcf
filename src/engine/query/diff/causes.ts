import type { Origin } from '../../model/origin.ts';
import { baseName } from '../../model/paths.ts';
import { sameValue } from '../../model/value.ts';
import type { Candidate, Container, ExpansionStep, Row, Word } from '../../report.ts';
import type { Both } from './builds.ts';
import { type Edits, REVISIONS } from './edits.ts';
import type { EditedLine, Revision } from './types.ts';

/** What gives a value: a variable's winner, or an item of `command` or `args`. */
export type Traceable = Partial<Pick<Candidate, 'via' | 'written' | 'steps'>> & {
  inputs?: readonly Place[];
  conditions?: readonly Place[];
} & Pick<Word, 'value'> &
  Partial<Origin>;

type Place = Partial<Pick<Origin, 'file' | 'line' | 'endLine'>> | undefined;

const depthOf = (text: string): number => text.search(/\S|$/);

export const keyOfLine = ({ side, file, line }: EditedLine): string => `${side} ${line} ${file}`;

const distinct = (lines: readonly EditedLine[]): EditedLine[] => [
  ...new Map(lines.map((line) => [keyOfLine(line), line])).values(),
];

export const rowNamed = (
  container: Pick<Container, 'ownEnv' | 'linkRows'> | undefined,
  name: string,
): Row | undefined =>
  container?.ownEnv.find((row) => row.name === name) ?? container?.linkRows?.find((row) => row.name === name);

const losersNamed = (container: Container | undefined, name: string): readonly Candidate[] =>
  rowNamed(container, name)?.shadowed ?? container?.unset.find((row) => row.name === name)?.candidates ?? [];

/** Follows what the reports say of a value's origin to the edited lines among it. */
export class Tracer {
  readonly #edits: Edits;

  constructor(edits: Edits) {
    this.#edits = edits;
  }

  at(side: Revision, place: Place): EditedLine[] {
    if (place?.file === undefined || place.line === undefined) return [];
    return this.#edits.within(side, place.file, place.line, place.endLine ?? place.line);
  }

  /** As `at`, for the first line of an entry and all that is indented under it. */
  under(side: Revision, place: Place): EditedLine[] {
    if (place?.line === undefined || !this.#edits.touches(side, place.file)) return [];
    const lines = this.#edits.linesOf(side, place.file);
    const depth = depthOf(lines[place.line - 1] ?? '');
    let endLine = place.line;
    while (endLine < lines.length && depthOf(lines[endLine] ?? '') > depth) endLine += 1;
    return this.at(side, { ...place, endLine }).filter((line) => !/^\s*#/.test(this.#edits.textOf(line)));
  }

  /**
   * The nearest edited key that a place is indented under, as when that key is renamed. An item of a list also moves
   * with the items in front of it.
   */
  above(side: Revision, place: Place, isItem: boolean): EditedLine[] {
    if (place?.line === undefined || !this.#edits.touches(side, place.file)) return [];
    const lines = this.#edits.linesOf(side, place.file);
    let depth = depthOf(lines[place.line - 1] ?? '');
    for (let line = place.line - 1; line > 0 && depth > 0; line -= 1) {
      const text = lines[line - 1] ?? '';
      const isEarlierItem = isItem && depthOf(text) === depth && /^\s*- /.test(text);
      if ((depthOf(text) >= depth && !isEarlierItem) || /^\s*(?:#|$)/.test(text)) continue;
      const edited = this.at(side, { file: place.file, line });
      if (edited.length > 0) return edited;
      depth = depthOf(text);
    }
    return [];
  }

  /** The edited lines that write a word which has no place of its own in a report, such as a chart's version. */
  writing(word: string): EditedLine[] {
    const edits = this.#edits;
    return edits.files
      .flatMap(({ after: { path = '', lines } }) => edits.within('after', path, 1, lines.length))
      .filter(
        (line) =>
          edits
            .textOf(line)
            .replace(/^[^:]*:|["']|\s#.*/g, '')
            .trim() === word,
      );
  }

  /** A moved line is a cause only where nothing else is, and a replaced line is named by what replaces it. */
  telling(lines: readonly EditedLine[]): EditedLine[] {
    const edits = this.#edits;
    const rewritten = lines.filter((line) => !edits.isMoved(line));
    const kept = distinct(rewritten.length > 0 ? rewritten : lines).sort((a, b) =>
      a.file === b.file ? a.line - b.line : 0,
    );
    const written = kept.filter(({ side }) => side === 'after');
    const replacing = new Set(written.map((line) => edits.editOf(line)));
    const gone = kept.filter((line) => line.side === 'before' && !replacing.has(edits.editOf(line)));
    return [...written, ...(rewritten.length === 0 && written.length > 0 ? [] : gone)];
  }

  #own(side: Revision, source: Traceable | undefined): EditedLine[] {
    if (!source) return [];
    const places = [source, ...(source.inputs ?? []), ...(source.conditions ?? [])];
    return [...places.flatMap((place) => this.at(side, place)), ...this.under(side, source.via)];
  }

  /** The lines of a kustomization that begin or cease to name the file which only one side's value comes from. */
  #mentions(side: Revision, source: Traceable | undefined, other: Traceable | undefined): EditedLine[] {
    if (source?.file === undefined || source.file === other?.file) return [];
    const [path, edits] = [source.file, this.#edits];
    return edits.files.flatMap((file) => {
      const { path: config = '', lines } = file[side];
      const folder = config.slice(0, -baseName(config).length);
      if (!/^kustomization\b/i.test(baseName(config)) || !path.startsWith(folder)) return [];
      return edits.within(side, config, 1, lines.length).filter((line) => {
        const words = edits.textOf(line).split(/[\s"',=[\]{}]+/);
        return !edits.isMoved(line) && words.some((word) => word.replace(/^\.\//, '') === path.slice(folder.length));
      });
    });
  }

  #throughReferences(
    pair: Both<Container | undefined>,
    sources: Both<Traceable | undefined>,
    seen: Set<string>,
  ): EditedLine[] {
    const stepsOf = (side: Revision): readonly ExpansionStep[] => sources[side]?.steps ?? [];
    return stepsOf('after').flatMap((step) => {
      const earlier = stepsOf('before').find(({ text }) => text === step.text);
      if (!earlier || step.name === undefined || sameValue(earlier.value, step.value)) return [];
      const deeper = this.ofVariable(pair, step.name, seen);
      return deeper.length > 0 ? deeper : [...this.under('after', step.from), ...this.under('before', earlier.from)];
    });
  }

  /** The edited lines for which two values differ. */
  between(
    pair: Both<Container | undefined>,
    sources: Both<Traceable | undefined>,
    seen = new Set<string>(),
  ): EditedLine[] {
    const { before, after } = sources;
    const through = this.#throughReferences(pair, sources, seen);
    const isSameText = before && after && sameValue(before.written ?? before.value, after.written ?? after.value);
    if (isSameText && through.length > 0) return through;
    return [
      ...REVISIONS.flatMap((side) => this.#own(side, sources[side])),
      ...this.#mentions('after', after, before),
      ...this.#mentions('before', before, after),
      ...through,
    ];
  }

  ofVariable(pair: Both<Container | undefined>, name: string, seen = new Set<string>()): EditedLine[] {
    if (seen.has(name)) return [];
    seen.add(name);
    const [before, after] = REVISIONS.map((side) => rowNamed(pair[side], name)?.winner);
    if (before && after && sameValue(before.value, after.value) && before.fingerprint === after.fingerprint) return [];
    const losers = losersNamed(pair.after, name);
    const isDeadEnd = (line: EditedLine): boolean => {
      const edit = line.side === 'before' ? this.#edits.editOf(line) : undefined;
      return (
        edit !== undefined &&
        losers.some((loser) => this.at('after', loser).some((each) => this.#edits.editOf(each) === edit))
      );
    };
    // What took the other side's winner out, such as a `$patch: delete`.
    const removals = REVISIONS.flatMap((side) => {
      const rival = side === 'after' ? before : after;
      return losersNamed(pair[side], name)
        .filter(({ fate, value }) => fate !== 'shadowed' && rival && sameValue(value, rival.written ?? rival.value))
        .flatMap(({ cause }) => this.under(side, cause));
    });
    const lines = [...this.between(pair, { before, after }, seen), ...removals];
    const alive = lines.filter((line) => !isDeadEnd(line));
    return alive.length > 0 ? alive : lines;
  }
}
