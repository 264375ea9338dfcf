import { boundBy, childrenOf, isDeclaration, type Node, nodesIn } from './syntax.ts';

/** An expression or a block, which means the same as a function of `locals` at the top of its module. */
export interface Part {
  readonly start: number;
  readonly end: number;
  /** A block either never returns from its function, or leaves it on every path. */
  readonly form: 'expression' | 'block' | 'last block';
  readonly locals: readonly string[];
}

/** The local variables, each with the offset from which it has its value. */
type Scope = ReadonlyMap<string, number>;

/** In characters. A call in place of a shorter one saves nothing. */
const SHORTEST = 50;

/** The places where a part may stand. */
const PLACES = new Set([
  'ArrowFunctionExpression.body',
  'CallExpression.arguments',
  'ConditionalExpression.alternate',
  'ConditionalExpression.consequent',
  'ExpressionStatement.expression',
  'ForOfStatement.body',
  'FunctionDeclaration.body',
  'FunctionExpression.body',
  'IfStatement.alternate',
  'IfStatement.consequent',
  'IfStatement.test',
  'LogicalExpression.right',
  'Property.value',
  'ReturnStatement.argument',
  'VariableDeclarator.init',
]);

/** These have their meaning from the function or class around them. */
const TIED = new Set([
  'AwaitExpression',
  'MetaProperty',
  'PrivateIdentifier',
  'Super',
  'ThisExpression',
  'YieldExpression',
]);

function scopeIn(node: Node, outer: Scope): Scope {
  const declared = childrenOf(node).flatMap(([field, child]): Node[] => {
    if (field === 'cases') return childrenOf(child).flatMap(([, each]) => (isDeclaration(each) ? each : []));
    const isOwnName = field === 'id' && node.type.endsWith('Expression');
    return isOwnName || field === 'params' || field === 'param' || isDeclaration(child) ? [child] : [];
  });
  const entries = declared.flatMap((each) =>
    boundBy(each).map((name) => [name, each.type === 'FunctionDeclaration' ? 0 : each.end] as const),
  );
  return entries.length > 0 ? new Map([...outer, ...entries]) : outer;
}

const assignedBy = (node: Node): string[] =>
  node.type === 'AssignmentExpression'
    ? boundBy(node.left)
    : node.type === 'UpdateExpression'
      ? boundBy(node.argument)
      : [];

function formOf(node: Node, nodes: readonly Node[], parent: Node): Part['form'] | undefined {
  // A method's text is no expression, and neither are the others.
  if (node.type !== 'BlockStatement')
    return /^FunctionExpression$|Pattern$|Statement$|^SpreadElement$/.test(node.type) ? undefined : 'expression';
  if (parent.type.includes('Function')) return 'last block';
  const has = (type: Node['type']): boolean => nodes.some((each) => each.type === type);
  if (has('BreakStatement') || has('ContinueStatement')) return undefined;
  if (node.body.at(-1)?.type === 'ReturnStatement') return 'last block';
  return has('ReturnStatement') ? undefined : 'block';
}

/** The parts of a statement at the top of a module. Each comes before those within it. */
export function partsOf(statement: Node): Part[] {
  const assigned = new Set(nodesIn(statement).flatMap(assignedBy));
  const parts: Part[] = [];

  function consider(node: Node, parent: Node, scope: Scope): void {
    const { start, end } = node;
    if (end - start < SHORTEST) return;
    const nodes = nodesIn(node);
    const form = formOf(node, nodes, parent);
    if (!form || nodes.some(({ type }) => TIED.has(type))) return;
    const names = new Set(nodes.flatMap((each) => (each.type === 'Identifier' ? each.name : [])));
    const locals = [...names].filter((name) => scope.has(name));
    // An argument is a copy, so a local must have its one value by then.
    const isSettled = (name: string): boolean => !assigned.has(name) && (scope.get(name) ?? 0) <= start;
    if (locals.every(isSettled) && !names.has('arguments')) parts.push({ start, end, form, locals });
  }

  function visit(node: Node, outer: Scope): void {
    const scope = scopeIn(node, outer);
    for (const [field, child] of childrenOf(node)) {
      if (PLACES.has(`${node.type}.${field}`)) consider(child, node, scope);
      visit(child, scope);
    }
  }

  visit(statement, new Map());
  return parts;
}
