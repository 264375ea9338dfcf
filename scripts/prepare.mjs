// npm runs this when it packs the project, when it installs it from git, and after `npm install` in a checkout.
// Only the first two need the build.
import { execFileSync } from 'node:child_process';
import { realpathSync, rmSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';

const { INIT_CWD = '.', npm_command: command, npm_config_global: isGlobal, npm_execpath: npm } = process.env;
const way = relative(realpathSync('.'), realpathSync(INIT_CWD));
const isInCheckout = !way.startsWith('..') && !isAbsolute(way);

if (!isInCheckout || isGlobal === 'true' || ['pack', 'publish', 'link'].includes(command)) {
  rmSync('lib', { recursive: true, force: true });
  // `npm pack --json` shares its standard output with this script.
  execFileSync(process.execPath, [npm, 'run', 'build'], { stdio: ['ignore', 2, 2] });
}
