#!/usr/bin/env node
// kubectl runs this for `kubectl whyenv …`. It is whyenv with --from-cluster, and alone it prints help.
const args = process.argv.slice(2);
process.argv.splice(2, 0, args.length > 0 ? '--from-cluster' : '--help');
await import('./main.ts');

export {};
