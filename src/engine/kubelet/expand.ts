import { LIMITS } from '../limits.ts';
import { concatAll, partsOf, sizeOf, unknown, type Value } from '../model/value.ts';
import type { ExpansionStep } from '../report.ts';

/** What a `$(NAME)` stands for. A literal one has itself as its value. */
export interface Meaning extends Omit<ExpansionStep, 'text' | 'name'> {
  readonly isInvalidUtf8?: boolean;
  readonly mayBeOverriddenBy?: readonly string[];
}

export interface Expansion {
  readonly value: Value;
  readonly steps?: readonly ExpansionStep[];
  readonly secret?: boolean;
  readonly isInvalidUtf8?: boolean;
  readonly mayBeOverriddenBy?: readonly string[];
  readonly isPastLimit?: boolean;
}

const ESCAPE: ExpansionStep = { text: '$$', outcome: 'escape', value: '$', reason: '$$ stands for one $.' };

function stepOf(name: string, { outcome, value, secret, reason, from }: Meaning): ExpansionStep {
  return { text: `$(${name})`, name, outcome, value, secret, reason, from };
}

/** After a `$` the kubelet copies one byte as if it were a character, which strands the other bytes of a wide one. */
function mangled(character: string): string {
  const [first = 0, ...rest] = new TextEncoder().encode(character);
  return String.fromCharCode(first) + '\uFFFD'.repeat(rest.length);
}

/** Expands the texts of one container, within a limit on what references bring in. */
export class Expander {
  readonly #meaningOf: (name: string) => Meaning;
  #broughtIn = 0;

  constructor(meaningOf: (name: string) => Meaning) {
    this.#meaningOf = meaningOf;
  }

  /** One pass from left to right. What a reference brings in is not scanned again. */
  expand(written: Value): Expansion {
    if (typeof written === 'string' && !written.includes('$')) return { value: written };
    const pieces: Value[] = [];
    const steps: ExpansionStep[] = [];
    let mayBeOverriddenBy: string[] | undefined;
    let secret: true | undefined;
    let isInvalidUtf8 = false;
    let size = 0;
    for (const part of partsOf(written)) {
      if (typeof part !== 'string') {
        pieces.push([part]);
        continue;
      }
      const lastBracket = part.lastIndexOf(')');
      let copied = 0;
      for (let at = part.indexOf('$'); at >= 0 && at < part.length - 1; at = part.indexOf('$', copied)) {
        pieces.push(part.slice(copied, at));
        const next = part[at + 1] === '(' ? '(' : String.fromCodePoint(part.codePointAt(at + 1) ?? 0);
        copied = at + 1 + next.length;
        if (next === '$') {
          pieces.push('$');
          steps.push(ESCAPE);
        } else if (next === '(' && lastBracket > at) {
          copied = part.indexOf(')', at) + 1;
          const name = part.slice(at + 2, copied - 1);
          const meaning = this.#meaningOf(name);
          const { isInvalidUtf8: isBroken, mayBeOverriddenBy: more } = meaning;
          size += sizeOf(meaning.value);
          if (size > LIMITS.expandedValue || this.#broughtIn + size > LIMITS.expandedContainer) {
            return { value: unknown('too long to expand'), isPastLimit: true };
          }
          pieces.push(meaning.value);
          steps.push(stepOf(name, meaning));
          if (meaning.secret) secret = true;
          if (isBroken) isInvalidUtf8 = true;
          if (more?.length) mayBeOverriddenBy = [...new Set([...(mayBeOverriddenBy ?? []), ...more])];
        } else {
          if (next > '\x7f') isInvalidUtf8 = true;
          pieces.push(`$${next > '\x7f' ? mangled(next) : next}`);
        }
      }
      pieces.push(part.slice(copied));
    }
    this.#broughtIn += size;
    return {
      value: concatAll(pieces),
      steps: steps.length > 0 ? steps : undefined,
      secret,
      isInvalidUtf8,
      mayBeOverriddenBy,
    };
  }
}
