import { isScalar, parseDocument, visit } from 'yaml';
import { type Node, type Scalar, toJson } from '../../../model/node.ts';
import { embeddedSource, readYaml } from '../../../read/documents.ts';
import { kustomizeDialect } from '../core/dialect.ts';
import { editPath, type PathEdit, type Trail } from '../core/field-path.ts';
import { goJson } from '../core/hash.ts';
import { fail, failAsAbsent } from '../core/run.ts';
import { looksTyped } from '../core/scalars.ts';

/** The text of a string after a replacement has written into the YAML or JSON that it holds. */
export function editEmbedded(field: Scalar, steps: readonly string[], edit: PathEdit): string {
  const { text } = field;
  edit.step.run.spend(text.length);
  const { root, problem } = readYaml(embeddedSource(field), kustomizeDialect, edit.step.run.caches);
  if (problem || !root || root.type === 'scalar')
    fail(edit.at, 'This path goes on into a string that holds no YAML or JSON.');
  const written: [Trail, Node][] = [];
  const write = (old: Node | undefined, trail: Trail): Node => {
    const value = edit.write(old, trail);
    written.push([trail, value]);
    return value;
  };
  const { node, count } = editPath(root, steps, { ...edit, write, enter: undefined });
  if (count === 0) failAsAbsent(edit.at, `The text in this field has no ${steps.join('.')}.`);
  if (/^\s*[{[]/.test(text)) return goJson(toJson(node), text.includes('\n') && text.includes('  ') ? '  ' : '');

  const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false });
  for (const [trail, value] of written) {
    const old = document.getIn(trail, true);
    if (isScalar(old) && value.type === 'scalar') {
      old.value = value.text;
      if (old.type === 'PLAIN' && value.value === value.text && (!value.text || looksTyped(value.text)))
        old.type = 'QUOTE_DOUBLE';
      continue;
    }
    // What the replacement created begins at the first step that the text lacks.
    const length = trail.findIndex((_, index) => !document.hasIn(trail.slice(0, index + 1))) + 1 || trail.length;
    const made = trail.slice(0, length).reduce<Node | undefined>(childOf, node);
    const json = JSON.stringify(made && toJson(made), (_, each: unknown) =>
      typeof each === 'object' ? each : String(each),
    );
    document.setIn(trail.slice(0, length), document.createNode(JSON.parse(json)));
  }
  visit(document, { Node: (_, each) => void Object.assign(each, { spaceBefore: false }) });
  return document.toString({ indentSeq: false, lineWidth: 0, flowCollectionPadding: false, singleQuote: true }).trim();
}

function childOf(node: Node | undefined, key: string | number): Node | undefined {
  return node?.type === 'map'
    ? node.entries.get(String(key))
    : node?.type === 'list'
      ? node.items[Number(key)]
      : undefined;
}
