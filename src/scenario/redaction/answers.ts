import { looksSecret } from '../../engine/model/secrecy.ts';
import type { Candidate, Report } from '../../engine/report.ts';

/**
 * What resolving says about a value. A patch of `env/0/value`, or a ConfigMap key that is read into DB_PASSWORD,
 * does not show by itself which variable it ends up in.
 */
export class Answers {
  readonly #secretByPlace = new Map<string, boolean>();
  readonly #texts = new Set<string>();

  constructor(report?: Report) {
    for (const container of report?.containers ?? []) {
      for (const { name, winner, shadowed } of container.ownEnv) this.#add(name, [winner, ...shadowed]);
      for (const { name, candidates } of container.unset) this.#add(name, candidates);
    }
  }

  #add(name: string, candidates: readonly Candidate[]): void {
    const isNamed = looksSecret(name);
    for (const { file, line = 0, endLine = line, layer, written, value, holder } of candidates) {
      const text = written ?? value;
      if (file === undefined || layer === 'service' || typeof text !== 'string') continue;
      this.#texts.add(text);
      // A replacement can fill a Secret from anywhere. What an operator puts in one is a user's name.
      const isSecret = isNamed || (holder?.kind === 'Secret' && /^env(?:From)?$/.test(layer));
      // An origin may begin at the key, with the value on the line below.
      for (const at of new Set([line, line + Number(endLine > line), endLine])) {
        const place = `${file}:${at}:${text}`;
        this.#secretByPlace.set(place, isSecret || this.#secretByPlace.get(place) === true);
      }
    }
  }

  /** Whether the value at this line goes into a Secret or a secret-looking variable; undefined where it reaches no container. */
  isSecret(file: string, line: number, text: string): boolean | undefined {
    return this.#texts.has(text) ? this.#secretByPlace.get(`${file}:${line}:${text}`) : undefined;
  }
}
