// npm runs this when it packs or links the project, when it installs it from git, and after `npm install` in a
// checkout. The last needs no build.
import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync, rmSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';

const { INIT_CWD = '.', npm_command: command, npm_config_global: isGlobal, npm_execpath: npmPath } = process.env;
const way = relative(realpathSync('.'), realpathSync(INIT_CWD));
const isInCheckout = !way.startsWith('..') && !isAbsolute(way);

// `npm pack --json` shares its standard output with this script.
const npm = (...args) => execFileSync(process.execPath, [npmPath, ...args], { stdio: ['ignore', 2, 2] });

if (!isInCheckout || isGlobal === 'true' || ['pack', 'publish', 'link'].includes(command)) {
  // A global install does not bring the tools that build.
  if (!existsSync('node_modules/vite')) {
    npm('ci', '--global=false', '--prefix=.', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
  }
  rmSync('lib', { recursive: true, force: true });
  npm('run', 'build', '--global=false', '--prefix=.');
}
