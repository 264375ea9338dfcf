import { containerWith } from '../model/container.ts';
import { mapKeeping } from '../model/lists.ts';
import type { Origin } from '../model/origin.ts';
import { MASK } from '../model/secrecy.ts';
import { concatAll, knownText, type Part, partsOf, type Value } from '../model/value.ts';
import type { Candidate, Container, ExpansionStep, Row, Word } from '../report.ts';
import { candidatesOf, originsOf, secretsOfContainer, valueHits } from './flows.ts';
import { type Hit, NO_HITS } from './hit.ts';
import type { Secrecy } from './index.ts';

type Stretch = Pick<Hit, 'start' | 'end'>;

/** What a value gets that is secret, or has a secret in it. */
interface Mark {
  readonly secret: true;
  readonly masked?: Value;
}

/** A value with a mask in place of each stretch of its `knownText`. Unknown parts stay. */
export function withMasks(value: Value, stretches: readonly Stretch[]): Value {
  const isCovered = new Uint8Array(knownText(value).length);
  for (const { start, end } of stretches) isCovered.fill(1, start, end);
  let offset = 0;
  const maskPart = (part: Part): Value => {
    const from = offset;
    offset += typeof part === 'string' ? part.length : 1;
    if (typeof part !== 'string') return [part];
    let result = '';
    for (let at = 0; at < part.length; at += 1) {
      if (!isCovered[from + at]) result += part[at];
      else if (at === 0 || !isCovered[from + at - 1]) result += MASK;
    }
    return result;
  };
  return concatAll(partsOf(value).map(maskPart));
}

export function occurrences(text: string, piece: string): Stretch[] {
  const found: Stretch[] = [];
  for (let at = piece === '' ? -1 : text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + piece.length))
    found.push({ start: at, end: at + piece.length });
  return found;
}

const hasText = (value: Value): boolean => partsOf(value).some((part) => typeof part === 'string' && part !== '');
const WHOLE: Mark = { secret: true };
const NO_PIECES: readonly string[] = [];

/** Marks the values of one container, or of any rows, that hold what `Secrecy` hides. */
export class Marker {
  readonly #secrecy: Secrecy;
  readonly #hits: ReadonlyMap<Candidate | Word, readonly Hit[]> | undefined;
  readonly #shellKeys: ReadonlySet<string>;
  /** The secrets in the values so far, which `$(VAR)` may carry into others. */
  readonly #pieces = new Set<string>();

  constructor(secrecy: Secrecy, shellKeys: ReadonlySet<string>, hits?: ReadonlyMap<Candidate | Word, readonly Hit[]>) {
    this.#secrecy = secrecy;
    this.#shellKeys = shellKeys;
    this.#hits = hits;
  }

  #piecesAt(source: Candidate | Word): readonly string[] {
    if (source.file === undefined) return NO_PIECES;
    const ranges = source.inputs
      ? originsOf(source).flatMap((each) => this.#secrecy.at(each))
      : this.#secrecy.at(source as Origin);
    return ranges.length === 0 ? NO_PIECES : ranges.map(({ value }) => value.trim());
  }

  /** A secret that is written where the value is, and is not to be seen in it, went through some function. */
  #mark(value: Value, hits: readonly Hit[], pieces: readonly string[], written?: Value): Mark | undefined {
    const text = knownText(value);
    const copies = this.#secrecy.copies.in(text);
    if ((hits.length === 0 && pieces.length === 0 && copies.length === 0) || !hasText(value)) return undefined;
    const stretches: Stretch[] = [...hits, ...copies];
    for (const piece of pieces) {
      if (hits.some((hit) => hit.value.includes(piece))) continue;
      const found = occurrences(text, piece);
      // Masking a short piece wherever it stands would spell it out.
      const isLost =
        found.length === 0 && !(written !== undefined && hits.length > 0 && knownText(written).includes(piece));
      if (isLost || (found.length > 1 && piece.length < 4)) return WHOLE;
      stretches.push(...found);
    }
    for (const { start, end } of stretches) this.#pieces.add(text.slice(start, end));
    const masked = withMasks(value, stretches);
    return knownText(masked).trim() === MASK ? WHOLE : { secret: true, masked };
  }

  #carried(steps: readonly ExpansionStep[] | undefined): readonly string[] {
    if (!steps || this.#pieces.size === 0) return NO_PIECES;
    const texts = steps.map(({ value }) => knownText(value));
    return [...this.#pieces].filter((piece) => texts.some((text) => text.includes(piece)));
  }

  #steps(steps: readonly ExpansionStep[], { masked }: Mark): ExpansionStep[] {
    return steps.map((step) => {
      const text = knownText(step.value);
      return step.secret || !hasText(step.value) || (masked !== undefined && knownText(masked).includes(text))
        ? step
        : { ...step, secret: true };
    });
  }

  source<Source extends Candidate | Word>(source: Source): Source {
    const { value, written, steps } = source;
    const { holder } = source as Partial<Candidate>;
    if (source.secret || holder?.kind === 'Service') return source;
    const hits = this.#hits ? (this.#hits.get(source) ?? NO_HITS) : valueHits(value);
    const own = this.#piecesAt(source);
    const carried = this.#carried(steps);
    const isFromShell =
      holder?.key !== undefined &&
      this.#shellKeys.has(holder.key) &&
      this.#secrecy.shellValues.includes(knownText(value).trim());
    const mark = isFromShell
      ? WHOLE
      : this.#mark(value, hits, carried.length > 0 ? [...own, ...carried] : own, written);
    if (mark === WHOLE) this.#pieces.add(knownText(value));
    return mark ? { ...source, ...mark, ...(steps && { steps: this.#steps(steps, mark) }) } : source;
  }

  row<AnyRow extends Row>(row: AnyRow): AnyRow {
    if (row.link) return row;
    const winner = this.source(row.winner);
    const shadowed = row.shadowed.length > 0 ? mapKeeping(row.shadowed, (each) => this.source(each)) : row.shadowed;
    if (winner === row.winner && shadowed === row.shadowed) return row;
    const { secret, masked } = winner;
    return { ...row, winner, shadowed, ...(secret && { secret }), ...(masked !== undefined && { masked }) };
  }

  get hasPieces(): boolean {
    return this.#pieces.size > 0;
  }
}

export function markContainer(container: Container, secrecy: Secrecy, shellKeys: ReadonlySet<string>): Container {
  const marker = new Marker(secrecy, shellKeys, secretsOfContainer(container).hits);
  let ownEnv = mapKeeping(container.ownEnv, (row) => marker.row(row));
  // A row stands where its name is first defined, which may be above the one that its last definition reads.
  if (marker.hasPieces && candidatesOf(container).some(([, { steps }]) => steps))
    ownEnv = mapKeeping(container.ownEnv, (row) => marker.row(row));
  const unset = mapKeeping(container.unset, (row) => {
    const candidates = mapKeeping(row.candidates, (each) => marker.source(each));
    return candidates === row.candidates ? row : { ...row, candidates };
  });
  const words = mapKeeping(container.words, (word) => marker.source(word));
  const isSame = ownEnv === container.ownEnv && unset === container.unset && words === container.words;
  return isSame ? container : containerWith(container, { ownEnv, unset, words });
}
