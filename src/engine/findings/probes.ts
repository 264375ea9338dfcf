import { fixOf, replaceInside } from '../fixes/edits.ts';
import type { ContainerContext } from '../kubelet/context.ts';
import { Expander } from '../kubelet/expand.ts';
import type { Definition } from '../model/definition.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { flatMap } from '../model/lists.ts';
import { at, contentOf, itemsAt, type Node, type Scalar, scalarAt, textAt, textOf } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import { sameValue } from '../model/value.ts';
import { SHELL_REFERENCE } from './dollars.ts';
import { scriptStart } from './texts.ts';

const probeReference = defineRule(
  'reference-in-probe',
  'warning',
  'A reference in a probe or a lifecycle hook does not get the value that the process has.',
  'Write the value out, or run the command through `sh -c` and use `$VAR`.',
);

const PROBES = ['startupProbe', 'readinessProbe', 'livenessProbe'];
const HOOKS = ['postStart', 'preStop'];
const NETWORK_FIELDS = [
  ['httpGet', 'path'],
  ['httpGet', 'host'],
  ['tcpSocket', 'host'],
  ['grpc', 'service'],
] as const;

/** One text with a `$` in a probe or a hook. */
interface HandlerText {
  readonly node: Scalar;
  /** `readinessProbe`, `preStop`. */
  readonly handler: string;
  readonly runs: 'script' | 'command' | 'request';
}

function textsOf(action: Node | undefined, handler: string): HandlerText[] {
  if (!action) return [];
  const words = itemsAt(action, 'exec', 'command').filter((word) => word.type === 'scalar');
  const start = scriptStart(words.map(textOf));
  const sent = [
    ...NETWORK_FIELDS.map((path) => scalarAt(action, ...path)),
    ...itemsAt(action, 'httpGet', 'httpHeaders').map((header) => scalarAt(header, 'value')),
  ].filter((node) => node !== undefined);
  return [
    ...words.map((node, index): HandlerText => ({ node, handler, runs: index > start ? 'script' : 'command' })),
    ...sent.map((node): HandlerText => ({ node, handler, runs: 'request' })),
  ].filter(({ node }) => !node.secret && textOf(node).includes('$'));
}

function referencedNames(node: Scalar): Set<string> {
  const names = new Set<string>();
  new Expander((name) => {
    names.add(name);
    return { outcome: 'literal', value: '', reason: '' };
  }).expand(contentOf(node));
  return names;
}

const definitionOf = ({ defined, links }: ContainerContext, name: string): Definition | undefined =>
  defined.current(name) ?? links.byName.get(name)?.at(-1);

/** What goes wrong with `$(name)`, as the end of a sentence that begins with the handler. */
function faultOf(context: ContainerContext, { handler, runs }: HandlerText, name: string): string | undefined {
  const definition = definitionOf(context, name);
  // In a script, `$(date)` is the shell's.
  if (!definition && !/^[A-Z_][A-Z0-9_]*$/.test(name)) return undefined;
  const kept = `keeps $(${name}) as written${runs === 'script' ? ', and the shell then runs it as a command' : ''}`;
  if (runs === 'request') return `${kept}: only the command of an exec probe is expanded.`;
  if (HOOKS.includes(handler)) return `${kept}: the kubelet expands nothing in a hook.`;
  const rule = 'a probe sees only the literal values of env';
  const entry = itemsAt(context.spec, 'env').findLast((each) => textAt(each, 'name') === name);
  if (!entry)
    return `${kept}: ${rule}, and ${name} ${definition ? `comes from ${definition.source}` : 'is not among them'}.`;
  if (at(entry, 'valueFrom')) return `gets an empty text for $(${name}): ${rule}, and ${name} has a valueFrom.`;
  if (!definition?.written || sameValue(definition.written, definition.value)) return undefined;
  return `gets the value of ${name} as it is written in env, with its own $(…) or $$ not expanded.`;
}

function remedyFor({ runs }: HandlerText, name: string): string {
  if (runs === 'script') return `Write $${name}, which the shell reads from the container’s environment.`;
  const shell = `sh -c '… "$${name}"'`;
  return runs === 'command'
    ? `Run the command through a shell: ${shell}.`
    : `Write the value out, or use exec with ${shell}.`;
}

function kubeletSyntaxFindings(context: ContainerContext, text: HandlerText): Finding[] {
  const { node, handler, runs } = text;
  return [...referencedNames(node)].flatMap((name) => {
    const fault = faultOf(context, text, name);
    if (!fault) return [];
    // Between single quotes a shell expands nothing.
    const isMendable = runs === 'script' && /^[A-Za-z_]\w*$/.test(name) && !textOf(node).includes("'");
    const pattern = isMendable && new RegExp(`(?<!\\$)\\$\\(${name}\\)(?!\\w)`, 'g');
    return probeReference({
      at: headOriginOf(node),
      summary: `${handler} ${fault}`,
      remedy: remedyFor(text, name),
      variable: name,
      fixes: pattern ? [fixOf(`Write $${name}`, ...replaceInside(node, pattern, () => `$${name}`))] : [],
    });
  });
}

function shellSyntaxFindings(context: ContainerContext, text: HandlerText): Finding[] {
  // A text of several lines is a program of another language, which may start a shell itself.
  if (text.runs === 'script' || textOf(text.node).trim().includes('\n')) return [];
  return [...textOf(text.node).matchAll(SHELL_REFERENCE)].flatMap(([written, dollars, braced, bare]) => {
    const name = braced ?? bare;
    if (dollars !== '$' || !name || !definitionOf(context, name)) return [];
    return probeReference({
      at: headOriginOf(text.node),
      summary: `${text.handler} keeps ${written} as written, as no shell runs this text.`,
      remedy: remedyFor(text, name),
      variable: name,
    });
  });
}

/** The kubelet expands a probe's command against the `env` list as it is written, and nothing else of a probe or a hook. */
export function probeFindings(context: ContainerContext): Finding[] {
  const texts = [
    ...flatMap(PROBES, (probe) => textsOf(at(context.spec, probe), probe)),
    ...flatMap(HOOKS, (hook) => textsOf(at(context.spec, 'lifecycle', hook), hook)),
  ];
  return flatMap(texts, (text) => [...kubeletSyntaxFindings(context, text), ...shellSyntaxFindings(context, text)]);
}
