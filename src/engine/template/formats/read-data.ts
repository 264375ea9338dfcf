import type { Node, Scalar } from '../../model/node.ts';
import { kubectlDialect } from '../../read/dialect.ts';
import { countLines } from '../../read/documents.ts';
import { parseJson } from '../../read/parse-json.ts';
import { bool, chosen, type Datum, dict, float, list, nil, type Str, str, textOfDatum, traced } from '../datum.ts';
import { CallError } from '../error.ts';
import { quoteCharacter } from '../go/quote.ts';
import { type Budget, parseRendered, payForSigns, RenderedText } from '../rendered-text.ts';
import { joinDecisions } from '../trace.ts';

function scalarDatum(node: Scalar, text: RenderedText): Datum {
  // go-yaml gives a block no line break at its end where the text has none.
  const isOpen = node.style === 'block' && node.end >= text.source.text.length && !text.source.text.endsWith('\n');
  const value = isOpen ? node.text.replace(/\n$/, '') : node.value;
  const pieces = text.piecesOf(node);
  const [only] = pieces;
  const same = pieces.length === 1 ? (only?.of as Datum | undefined) : undefined;
  const isSame = same?.kind !== undefined && same.value === value && (same.kind !== 'string' || same.type === 'string');
  if (isSame) return chosen(same, only?.when);
  if (typeof value === 'string' && pieces.map((each) => each.text).join('') === value) return str(value, { pieces });
  const trace = { from: [{ pieces }], unknown: pieces.find((each) => each.of?.unknown)?.of?.unknown };
  if (typeof value === 'number') return float(value, trace);
  return typeof value === 'string' ? str(value, trace) : value === null ? nil(trace) : bool(value, trace);
}

/** The values of parsed text, each traced to the pieces that it was read from. */
function datumOf(node: Node, text: RenderedText, isRoot = false): Datum {
  const when = isRoot ? undefined : text.pieceAt(text.leadOffset(node))?.when;
  if (node.type === 'scalar') return chosen(scalarDatum(node, text), when);
  const mark = text.markOf(node);
  const datum =
    node.type === 'list'
      ? list(node.items.map((item) => datumOf(item, text)))
      : dict(Array.from(node.entries, ([key, child]) => [key, datumOf(child, text)]));
  return traced(datum, { node: mark?.of?.entry, from: mark?.of?.from, when: joinDecisions(mark?.when, when) });
}

/** An empty result depends on all that might have filled it. */
function rootOf(root: Node | undefined, text: RenderedText, given: Str): Datum {
  return root ? datumOf(root, text, true) : nil({ from: [given] });
}

/** The first YAML document of a string. It throws a `CallError` where sigs.k8s.io/yaml fails, in words of our own. */
export function readYamlData(given: Str, budget: Budget): Datum {
  payForSigns(given.value, 6, budget);
  const text = new RenderedText(textOfDatum(given));
  const whole = text.source.text;
  const firstContent = whole.search(/^ *(?!#|---(?:\s*#.*|\s*)$)\S|^---(?=[\s\S]*?^---)/m);
  const end = firstContent < 0 ? -1 : whole.slice(firstContent).search(/\n---(?:\s|$)/);
  const first = end < 0 ? whole : whole.slice(0, firstContent + end + 1);
  // The quick reader knows no marker, and a comment in its place keeps every offset.
  const head = first.slice(0, Math.max(0, firstContent));
  const source = { ...text.source, text: head.replace(/^---$/m, '#--') + first.slice(head.length) };
  const { root, problem } = parseRendered(source, kubectlDialect, () => {
    budget.spend(400 + first.length / 16);
    payForSigns(first, 32, budget);
  });
  if (!problem) return rootOf(root, text, given);
  const line = 1 + countLines(whole.slice(0, problem.start));
  throw new CallError(`error converting YAML to JSON: yaml: line ${line}: ${problem.text}`);
}

export function readJsonData(given: Str, budget: Budget): Datum {
  payForSigns(given.value, 12, budget);
  const text = new RenderedText(textOfDatum(given));
  const whole = text.source.text;
  const [document, more] = parseJson(text.source);
  const { root, problem } = document ?? {};
  if (document && !problem && !more) return rootOf(root, text, given);
  const character = whole.slice(problem?.start ?? root?.end ?? whole.length).trimStart()[0];
  if (character === undefined) throw new CallError('unexpected end of JSON input');
  const place = problem ? 'looking for beginning of value' : 'after top-level value';
  throw new CallError(`invalid character ${quoteCharacter(character)} ${place}`);
}
