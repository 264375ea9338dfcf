import type { Caches } from '../model/caches.ts';
import type { SourceText } from '../model/origin.ts';
import type { Datum } from './datum.ts';
import { execute, expand } from './execute.ts';
import type { Functions } from './function.ts';
import { builtinFunctions } from './functions/builtins.ts';
import { loadTemplates } from './load.ts';
import type { Budget } from './rendered-text.ts';
import { type MissingKeyOption, Session } from './session.ts';
import { type Template, TemplateSource } from './source.ts';
import { isBlank } from './syntax/tree.ts';
import { layoutText, type TracedText } from './traced-text.ts';
import type { Usage } from './usage.ts';

export interface TemplateOptions {
  readonly caches: Caches;
  /** Beside Go's own, which they may replace. */
  readonly functions?: Functions;
  /** Go's default is `invalid`. Helm uses `zero`. */
  readonly missingKey?: MissingKeyOption;
}

/** A set of Go templates that can call each other. Its methods throw a `TemplateError`, and share one budget of steps. */
export class Templates {
  readonly #session: Session;
  readonly #byName = new Map<string, Template>();

  constructor({ caches, functions, missingKey = 'invalid' }: TemplateOptions) {
    // Spreading hundreds of keys into one object takes longer than rendering a small chart.
    const all = new Map([...Object.entries(builtinFunctions), ...Object.entries(functions ?? {})]);
    this.#session = new Session(caches, all, missingKey);
  }

  get usage(): Usage {
    return this.#session;
  }

  get budget(): Budget {
    return this.#session;
  }

  /** Adds a file under a name, and what it defines. Of two with one name the later counts, unless it is blank. */
  add(name: string, file: SourceText): void {
    this.#session.allowFor(file.text);
    for (const template of loadTemplates(this.#session, new TemplateSource(name, file))) {
      if (!this.#byName.has(template.name) || !isBlank(template.body)) this.#byName.set(template.name, template);
    }
  }

  render(name: string, data: Datum): TracedText {
    const template = this.#byName.get(name);
    return template ? execute(this.#session, this.#byName, template, data) : layoutText('');
  }

  /** Runs a string as a template. Any other value gives no text. */
  expand(text: Datum, data: Datum): TracedText {
    return text.kind === 'string' ? expand(this.#session, this.#byName, text, data) : layoutText('');
  }
}
