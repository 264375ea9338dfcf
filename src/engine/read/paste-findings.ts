import { fixOf, replaceText, writtenText } from '../fixes/edits.ts';
import { defineRule, type Finding, type Fix } from '../model/finding.ts';
import type { Node, Scalar } from '../model/node.ts';
import { headOriginOf, type Origin, originIn, originOf, type SourceText } from '../model/origin.ts';
import { listed } from '../model/prose.ts';
import type { Pasted } from './pasted.ts';

const textSetAside = defineRule(
  'text-set-aside',
  'info',
  'Prompts, fences or a program’s other output stand around the manifests. For `whyenv check` it is an error.',
  'Delete the text round the manifests, since kubectl does not read past it.',
);
const shellExpands = defineRule(
  'heredoc-expands',
  'warning',
  'The shell expands a `$` in a heredoc before kubectl reads it.',
  "Quote the heredoc’s delimiter, as in `<<'EOF'`, or put a backslash before the `$`.",
);
const describeOutput = defineRule(
  'describe-output',
  'error',
  'The text is the output of `kubectl describe`.',
  'Use the output of `kubectl get -o yaml` for the same object.',
);
const unusualSpace = defineRule(
  'unusual-space',
  'error',
  'A line is indented with no-break or other unusual spaces.',
  'Replace them with ordinary spaces.',
);
const curlyQuotes = defineRule(
  'curly-quotes',
  'warning',
  'A value stands in curly quotes, which become a part of it.',
  'Replace them with straight quotes.',
);

const lineOf = (file: string, line: number): Origin => ({ file, line, column: 1, endLine: line, endColumn: 2 });

export function setAsideFindings(file: string, { setAside, expandedAt }: Pasted): Finding[] {
  const summary = `The manifests are read without ${listed([...setAside.keys()], 6)}.`;
  const remedy = 'kubectl would refuse the text as it is.';
  const note = textSetAside({ at: lineOf(file, Math.min(...setAside.values())), summary, remedy });
  if (expandedAt === undefined) return [note];
  return [
    note,
    shellExpands({
      at: lineOf(file, expandedAt),
      summary:
        'The heredoc’s word has no quotes, so the shell would replace each $NAME and run each $(…) first. They are read here as written.',
      remedy: "Write <<'EOF' to keep them.",
    }),
  ];
}

const DESCRIBED_KINDS: readonly (readonly [RegExp, string])[] = [
  [/^StrategyType:/m, 'deployment'],
  [/^Schedule:/m, 'cronjob'],
  [/^Parallelism:/m, 'job'],
  [/^Desired Number of Nodes/m, 'daemonset'],
  [/^Volume Claims:/m, 'statefulset'],
  [/^Pod Template:/m, 'replicaset'],
  [/^Containers:/m, 'pod'],
  [/^Type:.*\n\s*Data\n====/m, 'secret'],
  [/^Data\n====/m, 'configmap'],
  [/^Session Affinity:|^Endpoints:/m, 'service'],
];

/** `kubectl describe` looks like YAML, and leaves out or rewords what decides an environment. */
export function describeFinding(source: SourceText): Finding | undefined {
  const head = /^( *)Name: {2,}([a-z\d][\w.-]*)\n(?: *Namespace: +([a-z\d-]+)\n)?/m.exec(source.text);
  if (!head) return undefined;
  const [, indent, name, namespace] = head;
  const text = source.text.replaceAll(`\n${indent}`, '\n');
  if (!/^(?:Labels|Annotations): /m.test(text) || /^(?:apiVersion|kind):/m.test(source.text)) return undefined;
  const kind = DESCRIBED_KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'KIND';
  return describeOutput({
    at: originIn(source, head.index, source.text.indexOf('\n', head.index)),
    summary: 'This is the output of kubectl describe, which is no manifest.',
    remedy: `Paste the output of \`kubectl get ${kind} ${name}${namespace ? ` -n ${namespace}` : ''} -o yaml\`.`,
  });
}

const UNUSUAL = '\u00a0\u2000-\u200b\u202f\u3000';
const HAS_UNUSUAL = new RegExp(`[${UNUSUAL}]`);
/** A line's indent and dashes, and the space behind its key. */
const LAYOUT = new RegExp(`^[ ${UNUSUAL}]*(?:-[ ${UNUSUAL}]+)*(?:[-\\w./]{1,253}:[ ${UNUSUAL}]+)?`, 'gm');
const MISREAD = new RegExp(`^(?:-|[-\\w./]+:)?[${UNUSUAL}]`);

/** Makes an ordinary space of each unusual one that stands for layout. */
export function ordinarySpacesFix(source: SourceText): Fix | undefined {
  const edits = [...source.text.matchAll(LAYOUT)]
    .filter(([layout]) => HAS_UNUSUAL.test(layout))
    .map(({ 0: layout, index }) => {
      const plain = layout.replaceAll('\u200b', '').replace(new RegExp(HAS_UNUSUAL, 'g'), ' ');
      return replaceText({ source, start: index, end: index + layout.length }, plain);
    });
  return edits.length > 0 && edits.length < 10_000 ? fixOf('Replace them with ordinary spaces', ...edits) : undefined;
}

function* nodesIn(node: Node, key = ''): Generator<readonly [Node, string]> {
  yield [node, key];
  if (node.type === 'map') for (const [name, child] of node.entries) yield* nodesIn(child, name);
  else if (node.type === 'list') for (const item of node.items) yield* nodesIn(item);
}

/** Such a document often parses, with the spaces as a part of its keys. */
export function unusualSpaceFinding(root: Node, source: SourceText): Finding | undefined {
  if (!HAS_UNUSUAL.test(source.text)) return undefined;
  for (const [node, key] of nodesIn(root)) {
    const isOwnLine =
      node.type === 'scalar' &&
      node.style === 'plain' &&
      /(?:^|\n|- ) *$/.test(source.text.slice(Math.max(0, node.start - 200), node.start));
    if (!MISREAD.test(key) && !(isOwnLine && MISREAD.test(node.text))) continue;
    return unusualSpace({
      at: headOriginOf(node),
      summary:
        'This line has no-break or other unusual spaces, which YAML takes for text and not for an indent. Chats, wikis and web pages put them in.',
      remedy: 'Replace them with ordinary ones.',
      fixes: [ordinarySpacesFix(source)],
    });
  }
  return undefined;
}

const CURLY = /^[“”„‘’‚].*[“”‘’"']$/s;

function straightQuotesFix(scalar: Scalar): Fix | undefined {
  const inner = writtenText(scalar).slice(1, -1);
  const quote = /["\\]/.test(inner) ? "'" : '"';
  if (inner.includes(quote)) return undefined;
  const edits = [scalar.start, scalar.end - 1].map((start) => replaceText({ ...scalar, start, end: start + 1 }, quote));
  return fixOf('Use straight quotes', ...edits);
}

const MOST_CURLY = 20;

export function curlyQuoteFindings(root: Node, source: SourceText): Finding[] {
  if (!/[“”„‘’]/.test(source.text)) return [];
  return [...nodesIn(root)]
    .flatMap(([node]) => (node.type === 'scalar' && node.style === 'plain' && CURLY.test(node.text) ? [node] : []))
    .slice(0, MOST_CURLY)
    .map((scalar) =>
      curlyQuotes({
        at: originOf(scalar),
        summary: 'These are curly quotes, which YAML does not take for quotes, so they become a part of the value.',
        remedy: 'Use straight ones.',
        fixes: [straightQuotesFix(scalar)],
      }),
    );
}
