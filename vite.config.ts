import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin, runnerImport, transformWithOxc } from 'vite';
import { withoutRuleTexts } from './scripts/rule-texts-plugin.ts';
import { standIns } from './scripts/stand-ins-plugin.ts';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "connect-src 'self'",
  // Monaco writes its themes into style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In the page itself, since static hosts set no headers. The dev server needs an inline script, so it has none. */
const contentSecurityPolicy = (): Plugin => ({
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace(/<meta charset.*/, `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`),
});

/** The library holds every builder. The site loads each when some file needs it. */
const lazyBuilders = (): Plugin => ({
  name: 'lazy-builders',
  enforce: 'pre',
  resolveId: {
    filter: { id: /\/builders\/index\.ts$/ },
    handler: () => fileURLToPath(new URL('src/app/worker/builders.ts', import.meta.url)),
  },
});

/** Resolves the first visit's example, and puts its screen into the page. */
const exampleScreen = (): Plugin => ({
  name: 'example-screen',
  apply: 'build',
  load: {
    filter: { id: /\/example-screen\.ts$/ },
    async handler(id) {
      const path = id.replace(/example-screen\.ts$/, 'resolve-example.ts');
      const { module } = await runnerImport<{ reply: unknown }>(path, { plugins: [lazyBuilders()] });
      return `export const EXAMPLE_SCREEN = ${JSON.stringify(module.reply)};`;
    },
  },
});

/** Writes sw.js, with the list of files that it is to store. */
const serviceWorker = (): Plugin => ({
  name: 'service-worker',
  apply: 'build',
  enforce: 'post',
  async generateBundle(_, bundle) {
    const path = fileURLToPath(new URL('src/app/offline/service-worker.ts', import.meta.url));
    const { code } = await transformWithOxc(await readFile(path, 'utf8'), path);
    const files = ['favicon.svg', ...Object.keys(bundle).filter((file) => file.startsWith('assets/'))].sort();
    const version = createHash('sha256')
      .update(files.join() + POLICY)
      .digest('hex')
      .slice(0, 16);
    const source = `const FILES = ${JSON.stringify(files)};\nconst VERSION = '${version}';\n${code}`;
    this.emitFile({ type: 'asset', fileName: 'sw.js', source });
  },
});

export default defineConfig({
  // Relative addresses let the built site work from any sub-path.
  base: './',
  plugins: [
    lazyBuilders(),
    withoutRuleTexts(),
    exampleScreen(),
    react(),
    tailwindcss(),
    contentSecurityPolicy(),
    serviceWorker(),
  ],
  // The dev server would find the workers' dependencies late, and reload the page for them.
  optimizeDeps: { entries: ['index.html', 'src/app/**/*.worker.ts', 'src/app/*/tasks.ts'] },
  worker: {
    format: 'es',
    plugins: () => [lazyBuilders(), withoutRuleTexts(), standIns()],
    rolldownOptions: {
      // Otherwise the worker's lazy chunks import its entry, which a browser may then run a second time.
      output: {
        codeSplitting: { groups: [{ name: 'engine', tags: ['$initial'], test: (id) => !id.includes('.worker.') }] },
      },
    },
  },
  // Monaco is one large chunk, and loads after the table.
  build: { outDir: 'dist', target: 'es2023', chunkSizeWarningLimit: 4000, modulePreload: { polyfill: false } },
});
