import { defineConfig } from 'vite';

// The command line is bundled, since a process would spend half a second finding its modules.
export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  // The same `getBOMEncoding`, without the tables of every legacy encoding.
  resolve: { alias: { '@exodus/bytes/encoding-browser.js': '@exodus/bytes/encoding-lite.js' } },
  // `open` runs a script that lies beside its own code.
  ssr: { noExternal: true, external: ['open'] },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'lib/cli',
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: {
        main: 'src/cli/main.ts',
        action: 'src/cli/action/main.ts',
        'kubectl-whyenv': 'src/cli/kubectl-plugin.ts',
      },
      // Node compiles a file more slowly if any character takes two bytes. Those in `String.raw` cannot be escaped here.
      output: { chunkFileNames: '[name]-[hash].js', charset: 'ascii', comments: false },
    },
  },
});
