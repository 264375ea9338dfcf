import type { ESTree } from 'vite';

export type Node = ESTree.Node;

const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null && 'type' in value;

/** Each child with the field that holds it. */
export function childrenOf(node: Node): [field: string, child: Node][] {
  const children: [string, Node][] = [];
  for (const field in node) {
    const value: unknown = node[field as keyof Node];
    if (isNode(value)) children.push([field, value]);
    else if (Array.isArray(value)) for (const child of value) if (isNode(child)) children.push([field, child]);
  }
  return children;
}

/** A node and all within it, but for the names of properties. */
export function nodesIn(node: Node, nodes: Node[] = []): Node[] {
  nodes.push(node);
  const isComputed = 'computed' in node && node.computed;
  for (const [field, child] of childrenOf(node))
    if (isComputed || child.type !== 'Identifier' || (field !== 'key' && field !== 'property')) nodesIn(child, nodes);
  return nodes;
}

/** The variables that a declaration or a pattern binds, or that the target of an assignment changes. */
export function boundBy(node: Node): string[] {
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'MemberExpression') return [];
  const fields = ['declarations', 'id', 'left', 'elements', 'properties', 'value', 'argument'];
  return childrenOf(node).flatMap(([field, child]) => (fields.includes(field) ? boundBy(child) : []));
}

export const isDeclaration = ({ type }: Node): boolean => type.endsWith('Declaration');
