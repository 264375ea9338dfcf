import { fileURLToPath } from 'node:url';
import { build, type Plugin, type Rolldown } from 'vite';
import { type Declaration, isEngine, type Module, type Modules } from './modules.ts';
import { type Part, partsOf } from './parts.ts';

const RUN_EXAMPLE = fileURLToPath(new URL('run-example.ts', import.meta.url));

/** The module's code, in which each part notes its number when it is run. */
function traced({ code }: Module, parts: readonly Part[], firstNumber: number): string {
  const insertions = parts.flatMap(({ start, end, form }, index): [at: number, text: string][] => {
    const note = `$run.add(${firstNumber + index})`;
    return form !== 'expression'
      ? [[start + 1, `${note};`]]
      : [
          [start, `(${note},`],
          [end, ')'],
        ];
  });
  insertions.sort(([a], [b]) => a - b);
  const pieces = insertions.map(([at, text], index) => code.slice(insertions[index - 1]?.[0], at) + text);
  return pieces.join('') + code.slice(insertions.at(-1)?.[0]);
}

/** Runs `run-example.ts`. Returns, for each declaration of the engine, the parts that were not run, in order. */
export async function findUnrun(modules: Modules, plugins: readonly Plugin[]): Promise<Map<Declaration, Part[]>> {
  const numbered: [Declaration, Part][] = [];
  const tracing: Plugin = {
    name: 'trace',
    enforce: 'pre',
    load(id) {
      const module = modules.get(id);
      // No builder is loaded, and so none has to be bundled.
      if (!module || !isEngine(id)) return module?.code.replaceAll('import.meta.glob', 'Array.of');
      const firstNumber = numbered.length;
      for (const each of module.declarations)
        for (const part of [each.body ?? [], partsOf(each.node)].flat()) numbered.push([each, part]);
      return traced(
        module,
        numbered.slice(firstNumber).map(([, part]) => part),
        firstNumber,
      );
    },
  };
  const [{ output }] = (await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    plugins: [...plugins, tracing],
    build: {
      write: false,
      minify: false,
      lib: { entry: RUN_EXAMPLE, formats: ['es'] },
      // Code counts as run even where nothing uses its result.
      rolldownOptions: { treeshake: false },
    },
  })) as [Rolldown.RolldownOutput];
  const code = Buffer.from(`export const $run = new Set();\n${output[0].code}`).toString('base64');
  const { $run } = (await import(`data:text/javascript;base64,${code}`)) as { $run: Set<number> };
  const unrun = new Map<Declaration, Part[]>();
  for (const [number, [declaration, part]] of numbered.entries()) {
    const parts = unrun.get(declaration) ?? [];
    // Of parts within each other, the outer one is enough.
    if (!$run.has(number) && part.start >= (parts.at(-1)?.end ?? 0)) unrun.set(declaration, [...parts, part]);
  }
  return unrun;
}
