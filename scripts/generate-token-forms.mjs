#!/usr/bin/env node
// Writes src/engine/secrecy/token-forms.generated.ts from the installed release of secretlint's recommended rules.
// The rules themselves are 30 kB gzipped and asynchronous, so the engine takes only their patterns.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const PRESET = new URL('../node_modules/@secretlint/secretlint-rule-preset-recommend/', import.meta.url);
const TARGET = new URL('../src/engine/secrecy/token-forms.generated.ts', import.meta.url);
/** Private keys, secrets in URLs and assignments are found more widely by the engine's own rules. */
const COVERED = /PRIVATE KEY|<password>|x-oauth-basic|_authToken=|hooks/;

const { version } = JSON.parse(readFileSync(new URL('package.json', PRESET), 'utf8'));
const bundle = readdirSync(new URL('module/', PRESET))
  .filter((name) => name.endsWith('.js'))
  .map((name) => readFileSync(new URL(`module/${name}`, PRESET), 'utf8'))
  .find((text) => text.includes('@secretlint/secretlint-rule-aws'));
const rules = bundle.slice(bundle.indexOf('const AWSAccessKeyIDPattern'));
const patterns = [...rules.matchAll(/^ *const \w*pattern = \/(.+)\/g[im]?;$/gim)]
  .map(([, source]) => source)
  .filter((source) => !COVERED.test(source))
  .map((source) => source.replace(/\((?:\?<\w+>|(?!\?))/g, '(?:'));

writeFileSync(
  TARGET,
  `// Made by scripts/generate-token-forms.mjs from @secretlint/secretlint-rule-preset-recommend ${version}
// (MIT licence, copyright azu). Do not edit.

export const SECRETLINT_FORMS: readonly RegExp[] = [
${patterns.map((source) => `  /${source}/,\n`).join('')}];
`,
);
