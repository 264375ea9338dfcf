// npm runs this when it packs or links the project, when it installs it from git, and after `npm install` in a
// checkout. The last needs no build.
import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync, rmSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';

const { INIT_CWD = '.', npm_command: command, npm_execpath: npmPath } = process.env;
const isGlobal = process.env.npm_config_global === 'true';
const way = relative(realpathSync('.'), realpathSync(INIT_CWD));
const isInCheckout = !way.startsWith('..') && !isAbsolute(way);

// `npm pack --json` shares its standard output with this script.
const npm = (...args) =>
  execFileSync(process.execPath, [npmPath, ...args, '--global=false', '--prefix=.'], {
    stdio: ['ignore', 2, 2],
    timeout: 900_000,
  });

// npm passes --global on to the install in its temporary clone, and would leave a link to that clone behind.
// With --install-links, as pre-commit runs it, it leaves a copy.
if (isGlobal && process.env._PACOTE_NO_PREPARE_ !== undefined && process.env.npm_config_install_links !== 'true') {
  console.error('A global install from git needs one more flag: npm install --global --install-links git+URL');
  process.exit(1);
}

if (!isInCheckout || isGlobal || ['pack', 'publish', 'link'].includes(command)) {
  if (!existsSync('node_modules/vite')) npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
  rmSync('lib', { recursive: true, force: true });
  npm('run', 'build');
}
