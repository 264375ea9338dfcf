import { fileURLToPath } from 'node:url';
import { normalizePath, type Plugin } from 'vite';
import { isEngine, type Modules, readModules } from './modules.ts';
import { FIRST, Split } from './split.ts';
import { findUnrun } from './trace.ts';

const inWorker = (file: string): string =>
  normalizePath(fileURLToPath(new URL(`../../src/app/worker/${file}`, import.meta.url)));
const ENTRY = inWorker('engine.worker.ts');
const LIST = inWorker('seldom-needed.ts');
const STAND_INS = inWorker('stand-ins.ts');

/**
 * Leaves out of the worker's first download the code of the engine that `run-example.ts` does not run, and all that only
 * such code uses. `resolvers` are the build's plugins that put one module in place of another.
 */
export function standIns(resolvers: readonly Plugin[]): Plugin {
  let modules: Modules = new Map();
  let split: Split | undefined;
  return {
    name: 'stand-ins',
    enforce: 'pre',
    async buildStart({ input }) {
      if (!Object.values(input).map(normalizePath).includes(ENTRY)) return;
      modules = await readModules(ENTRY, async (path, importer) => (await this.resolve(path, importer))?.id ?? path);
      split = new Split(modules, await findUnrun(modules, resolvers));
    },
    resolveId: { filter: { id: /\?first$/ }, handler: (id) => id },
    load(id) {
      if (id === LIST) return split?.list();
      const module = modules.get(id.replace(FIRST, ''));
      if (!module) return undefined;
      return isEngine(id) && !id.endsWith(FIRST) ? split?.rest(module) : split?.first(module, STAND_INS);
    },
    outputOptions: (options) => ({
      ...options,
      codeSplitting: {
        groups: [
          // Otherwise the worker's lazy chunks import its entry, which a browser may then run a second time.
          { name: 'engine', tags: ['$initial'], test: (id) => !id.includes('.worker.') },
          // Otherwise it is cut into a chunk for each set of tasks that share a module.
          { name: 'seldom-needed', test: (id) => id === LIST || (isEngine(id) && modules.has(id)) },
        ],
      },
    }),
  };
}
