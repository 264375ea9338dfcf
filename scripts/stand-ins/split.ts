import { type Declaration, isEngine, type Module, type Modules } from './modules.ts';
import type { Part } from './parts.ts';
import { nodesIn } from './syntax.ts';

/** After a module's path, this names the half of it that is in the first download. */
export const FIRST = '?first';

/** Divides each module of the engine in two. The app's modules stay whole, and import the first halves. */
export class Split {
  readonly #modules: Modules;
  readonly #unrun: ReadonlyMap<Declaration, readonly Part[]>;
  /** By module, the names that the first download uses. */
  readonly #used = new Map<Module, Set<string>>();
  readonly #kept = new Set<Declaration>();
  /** The functions and parts that the first download may call and does not hold, each with its number. */
  readonly #standIns = new Map<Declaration | Part, number>();

  constructor(modules: Modules, unrun: ReadonlyMap<Declaration, readonly Part[]>) {
    this.#modules = modules;
    this.#unrun = unrun;
    for (const module of modules.values())
      if (!isEngine(module.path)) for (const declaration of module.declarations) this.#keep(module, declaration);
  }

  #unrunIn(declaration: Declaration): readonly Part[] {
    return this.#unrun.get(declaration) ?? [];
  }

  #keep(module: Module, declaration: Declaration): void {
    if (this.#kept.has(declaration)) return;
    this.#kept.add(declaration);
    const parts = this.#unrunIn(declaration);
    for (const part of parts) this.#standIns.set(part, this.#standIns.size);
    for (const node of nodesIn(declaration.node))
      if (node.type === 'Identifier' && !parts.some(({ start, end }) => start <= node.start && node.end <= end))
        this.#use(module, node.name);
    // Such a statement may fill a table that is kept.
    for (const effect of module.declarations) if (effect.names.length === 0) this.#keep(module, effect);
  }

  #use(module: Module, name: string): void {
    const used = this.#used.get(module) ?? new Set();
    if (used.has(name)) return;
    this.#used.set(module, used.add(name));
    const declaration = module.declarations.find(({ names }) => names.includes(name));
    if (declaration?.body && this.#unrunIn(declaration).includes(declaration.body))
      this.#standIns.set(declaration, this.#standIns.size);
    else if (declaration) this.#keep(module, declaration);
    const imported = module.imports.get(name);
    const source = imported && this.#modules.get(imported.from);
    if (!source) return;
    const exported = source.declarations.flatMap(({ names, isExported }) => (isExported ? names : []));
    for (const each of imported.name === '*' ? exported : [imported.name]) this.#use(source, each);
  }

  #withStandIns(declaration: Declaration, code: string): string {
    let [text, from] = ['', declaration.node.start];
    for (const part of this.#unrunIn(declaration)) {
      const call = `$standIn(${this.#standIns.get(part)})(${part.locals})`;
      const forms = { expression: call, block: `{ ${call}; }`, 'last block': `{ return ${call}; }` };
      text += code.slice(from, part.start) + forms[part.form];
      from = part.end;
    }
    return text + code.slice(from, declaration.node.end);
  }

  /** What the first download holds of a module. `standIns` is the path of `stand-ins.ts`. */
  first(module: Module, standIns: string): string {
    const { path, code, imports, declarations } = module;
    const head = [...imports].flatMap(([here, { from, name, isExported }]) => {
      if (!this.#used.get(module)?.has(here)) return [];
      const names = name === '*' ? `* as ${here}` : `{ ${name} as ${here} }`;
      return `${isExported ? 'export' : 'import'} ${names} from ${JSON.stringify(isEngine(from) ? from + FIRST : from)};`;
    });
    if (isEngine(path)) head.push(`import { standIn as $standIn } from ${JSON.stringify(standIns)};`);
    // They come first, as a function may be used above its declaration.
    const missing = declarations.flatMap((each) =>
      this.#standIns.has(each) ? `export const ${each.names} = $standIn(${this.#standIns.get(each)});` : [],
    );
    const kept = declarations.flatMap((each) =>
      this.#kept.has(each) ? (each.names.length > 0 ? 'export ' : '') + this.#withStandIns(each, code) : [],
    );
    return [...head, ...missing, ...kept].join('\n');
  }

  /** The other half of a module. It has all of the module's exports. */
  rest(module: Module): string {
    const { path, code, head, declarations } = module;
    const kept = declarations.filter((each) => this.#kept.has(each));
    const moved = declarations.filter((each) => !this.#kept.has(each));
    // The second pair of braces lets a block declare a name that is also a parameter's.
    const functionOf = ({ locals, form, start, end }: Part): string =>
      `(${locals}) => ${form === 'expression' ? `(${code.slice(start, end)})` : `{ ${code.slice(start, end)} }`}`;
    return [
      head,
      `import { ${kept.flatMap(({ names }) => names)} } from ${JSON.stringify(path + FIRST)};`,
      `export { ${kept.flatMap(({ names, isExported }) => (isExported ? names : []))} };`,
      ...moved.map(({ node, isExported }) => (isExported ? 'export ' : '') + code.slice(node.start, node.end)),
      ...this.#standInsOf(module).map(
        ([each, number]) => `export const $${number} = ${'names' in each ? each.names : functionOf(each)};`,
      ),
    ].join('\n');
  }

  /** A module that loads the other halves, and lists what the stand-ins call. */
  list(): string {
    const imports = [...this.#modules.values()]
      .filter(({ path }) => isEngine(path))
      .map((module) => {
        const names = this.#standInsOf(module).map(([, number]) => `$${number}`);
        return `import { ${names} } from ${JSON.stringify(module.path)};`;
      });
    const names = [...this.#standIns.values()].map((number) => `$${number}`);
    return `${imports.join('\n')}\nexport const FUNCTIONS = [${names}];`;
  }

  #standInsOf({ declarations }: Module): [Declaration | Part, number][] {
    return declarations
      .flatMap((each) => [each, ...this.#unrunIn(each)])
      .flatMap((each) => {
        const number = this.#standIns.get(each);
        return number === undefined ? [] : [[each, number]];
      });
  }
}
