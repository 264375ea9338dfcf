#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { runCommandLine } from './command-line.ts';

// A command ends within seconds. With less to inline, V8 has its optimised code ready sooner, which saves a fifth.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=60');

process.exitCode = await runCommandLine(process.argv.slice(2));
