import { inputLimit } from '../../../model/finding.ts';
import type { MapNode, Node, Scalar } from '../../../model/node.ts';
import { originOf } from '../../../model/origin.ts';
import type { Value } from '../../../model/value.ts';
import { type Datum, fromNode } from '../../../template/datum.ts';
import { TemplateError } from '../../../template/error.ts';
import { computing, type Functions, simple } from '../../../template/function.ts';
import { formatFunctions } from '../../../template/functions/formats.ts';
import { sprigFunctions } from '../../../template/functions/sprig.ts';
import { Templates } from '../../../template/templates.ts';
import { Sources } from '../../../template/trace.ts';
import { valueOfPieces } from '../../../template/traced-text.ts';
import { type Step, StepFailure } from '../step.ts';
import { normalizedName } from './parameters.ts';

const SLUG_LENGTH = 50;

/** `slugify [length [keepsWords]] text`. */
function slugify(...args: Datum[]): string {
  const [length = SLUG_LENGTH, keepsWords = true] = args.slice(0, -1).map(({ value }) => value);
  const slug = normalizedName(String(args.at(-1)?.value ?? '')).replace(/[-.]+/g, '-');
  const most = Number(length) || slug.length;
  const wordEnd = keepsWords && slug.length > most ? slug.lastIndexOf('-', most) : -1;
  return slug.slice(0, wordEnd > 0 ? wordEnd : most);
}

const FUNCTIONS: Functions = {
  ...sprigFunctions,
  normalize: simple('string', normalizedName),
  slugify: computing('...any', slugify),
  toYaml: formatFunctions.mustToYaml,
  fromYaml: formatFunctions.fromYaml,
  fromYamlArray: formatFunctions.fromYamlArray,
};

export interface Expansion {
  readonly value: Value;
  /** The parameters that flowed in. */
  readonly inputs: readonly Node[];
  /** The first key that the element lacks. */
  readonly missing?: string;
}

/** The Go templates of one ApplicationSet. */
export class GoTemplates {
  readonly #step: Step;
  readonly #templates: Templates;

  constructor(step: Step, options: readonly string[]) {
    const option = options.findLast((each) => each.startsWith('missingkey='))?.slice('missingkey='.length);
    const missingKey = option === 'error' || option === 'zero' ? option : 'invalid';
    this.#step = step;
    this.#templates = new Templates({ caches: step.context.caches, functions: FUNCTIONS, missingKey });
  }

  expand(scalar: Scalar, parameters: MapNode): Expansion {
    try {
      const { pieces } = this.#templates.expand(fromNode(scalar), fromNode(parameters));
      const { nodes, missing } = new Sources().add([{ pieces }]);
      return {
        value: valueOfPieces(pieces),
        inputs: [...nodes].filter((node) => node !== scalar),
        missing: [...missing][0]?.key,
      };
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      const { kind, reason, at } = error.fault;
      const place = at?.source ? at : scalar;
      if (kind === 'limit')
        throw new StepFailure(inputLimit({ at: originOf(place), summary: `${this.#step.who} is refused. ${reason}` }));
      return this.#step.fail(place, `This template cannot be ${kind === 'parse' ? 'parsed' : 'rendered'}: ${reason}.`);
    }
  }
}
