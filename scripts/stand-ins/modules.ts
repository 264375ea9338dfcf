import { readFile } from 'node:fs/promises';
import { type ESTree, parseSync, transformWithOxc } from 'vite';
import type { Part } from './parts.ts';
import { boundBy, isDeclaration, type Node } from './syntax.ts';

/** A statement at the top of a module, other than an import. */
export interface Declaration {
  /** Empty for a statement that is run for its effect. */
  readonly names: readonly string[];
  /** Without `export`. */
  readonly node: Node;
  readonly isExported: boolean;
  /** Where it is one function, that function's body. */
  readonly body?: Part;
}

export interface Import {
  /** A module's path, or a package's name. */
  readonly from: string;
  /** What it is called there, or `*`. */
  readonly name: string;
  readonly isExported: boolean;
}

/** A source file as JavaScript, taken apart. */
export interface Module {
  readonly path: string;
  readonly code: string;
  /** Its `import` and `export … from` statements. */
  readonly head: string;
  readonly imports: ReadonlyMap<string, Import>;
  readonly declarations: readonly Declaration[];
}

export const isEngine = (path: string): boolean => path.includes('/src/engine/');

export type Modules = ReadonlyMap<string, Module>;
type Resolve = (specifier: string, importer: string) => Promise<string>;

/** These return a function that does nothing but call their argument and keep its result. */
const CACHING = ['derived', 'memoized'];

function bodyOf(node: Node | null | undefined): Part | undefined {
  if (node?.type === 'VariableDeclaration' && node.declarations.length === 1) return bodyOf(node.declarations[0]?.init);
  if (node?.type === 'CallExpression' && node.callee.type === 'Identifier' && CACHING.includes(node.callee.name))
    return bodyOf(node.arguments[0]);
  const body = node?.type === 'FunctionDeclaration' || node?.type === 'ArrowFunctionExpression' ? node.body : null;
  if (!body) return undefined;
  return {
    start: body.start,
    end: body.end,
    form: body.type === 'BlockStatement' ? 'last block' : 'expression',
    locals: [],
  };
}

const declarationOf = (node: Node, isExported: boolean): Declaration => ({
  names: isDeclaration(node) ? boundBy(node) : [],
  node,
  isExported,
  body: bodyOf(node),
});

const nameOf = (node: ESTree.ModuleExportName): string => (node.type === 'Literal' ? node.value : node.name);

function bindingOf(
  specifier: ESTree.ImportDeclarationSpecifier | ESTree.ExportSpecifier,
): [here: string, there: string] {
  if (specifier.type === 'ExportSpecifier') return [nameOf(specifier.exported), nameOf(specifier.local)];
  if (specifier.type === 'ImportSpecifier') return [specifier.local.name, nameOf(specifier.imported)];
  return [specifier.local.name, specifier.type === 'ImportDefaultSpecifier' ? 'default' : '*'];
}

async function readModule(path: string, resolve: Resolve): Promise<Module> {
  const { code } = await transformWithOxc(await readFile(path, 'utf8'), path, { sourcemap: false });
  const imports = new Map<string, Import>();
  const declarations: Declaration[] = [];
  let head = '';
  for (const node of parseSync('module.js', code, { sourceType: 'module' }).program.body) {
    if ((node.type === 'ImportDeclaration' || node.type === 'ExportNamedDeclaration') && node.source) {
      const { value } = node.source;
      const from = value.startsWith('.') ? await resolve(value, path) : value;
      for (const [here, name] of node.specifiers.map(bindingOf))
        imports.set(here, { from, name, isExported: node.type === 'ExportNamedDeclaration' });
      head += `${code.slice(node.start, node.end)}\n`;
    } else if (node.type === 'ExportNamedDeclaration' && node.declaration)
      declarations.push(declarationOf(node.declaration, true));
    else if (!node.type.startsWith('Export')) declarations.push(declarationOf(node, false));
    else if (code.slice(node.start, node.end) !== 'export {};')
      throw new Error(`${path} cannot be split. Write "export" before each declaration, and give it a name.`);
  }
  return { path, code, head, imports, declarations };
}

/** The source files that loading `entry` would load. */
export async function readModules(entry: string, resolve: Resolve): Promise<Modules> {
  const modules = new Map<string, Module>();
  const paths = new Set([entry]);
  for (const path of paths) {
    const module = await readModule(path, resolve);
    modules.set(path, module);
    for (const { from } of module.imports.values()) if (from.endsWith('.ts')) paths.add(from);
  }
  return modules;
}
