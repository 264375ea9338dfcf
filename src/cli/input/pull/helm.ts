import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import valid from 'semver/functions/valid.js';
import { withoutLogin } from '../../../engine/builders/helm/findings/missing.ts';
import { isArchiveName } from '../../../intake/archive-names.ts';
import { tell } from '../../output/terminal.ts';
import { type Flags, UsageError } from '../../usage.ts';
import { oncePerCommand } from '../once.ts';

const TIME_LIMIT_SECONDS = 120;

/** helm ran, and did not get the chart. */
export class PullError extends UsageError {}

function cacheFolder(): string {
  const { WHYENV_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return resolve(WHYENV_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'whyenv'), 'charts');
}

function archiveIn(folder: string): string | undefined {
  const name = readdirSync(folder).find(isArchiveName);
  return name && join(folder, name);
}

/** There is no shell, and helm runs in an empty folder, where no name can be taken for a local chart. */
async function runHelm(args: readonly string[], folder: string, title: string): Promise<void> {
  try {
    const options = { cwd: folder, timeout: TIME_LIMIT_SECONDS * 1000, killSignal: 'SIGKILL' } as const;
    const running = promisify(execFile)('helm', [...args, '--destination', folder], options);
    running.child.stdin?.end();
    await running;
  } catch (error) {
    const { code, killed, stderr, message } = error as NodeJS.ErrnoException & { killed?: boolean; stderr?: string };
    if (code === 'ENOENT') throw new UsageError('--pull needs helm, and there is none on PATH.');
    const said = /^Error: (.*)/m.exec(stderr ?? '')?.[1] ?? (stderr?.trim().split('\n').at(-1) || message);
    const reason = killed ? `it took more than ${TIME_LIMIT_SECONDS} s` : said.replace(/\S+:\/\/\S+/g, withoutLogin);
    const hint = reason.includes('HTTP response to HTTPS') ? ' If you trust the network, give --plain-http.' : '';
    throw new PullError(`helm could not pull ${title}: ${reason.slice(0, 400).replace(/\.$/, '')}.${hint}`);
  }
}

/** A chart in words, without any password: `redis 1.2.0 from https://charts.example`. */
function titleOf([, chart = '', ...flags]: readonly string[]): string {
  const [version, repository] = ['--version', '--repo'].map((flag) => flags.find((_, at) => flags[at - 1] === flag));
  return [withoutLogin(chart), version, repository && `from ${withoutLogin(repository)}`].filter(Boolean).join(' ');
}

/** By `--version`, or by a tag or a digest at the end of an `oci://` address. */
function isExact([, chart = '', ...flags]: readonly string[]): boolean {
  const version = flags.find((_, at) => flags[at - 1] === '--version') ?? /^oci:\/\/.*\/[^/]*:(.*)$/.exec(chart)?.[1];
  return chart.includes('@sha256:') || valid(version) !== null;
}

async function pullAnew(args: readonly string[]): Promise<string> {
  const cache = cacheFolder();
  const home = join(cache, createHash('sha256').update(JSON.stringify(args)).digest('hex').slice(0, 16));
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const kept = archiveIn(home);
  // A range, or no version, may mean another chart tomorrow.
  if (kept && isExact(args)) return kept;
  const title = titleOf(args);
  const scratch = mkdtempSync(join(cache, 'pulling-'));
  try {
    tell(`Pulling ${title}`);
    await runHelm(args, scratch, title);
    const pulled = archiveIn(scratch);
    if (!pulled) throw new PullError(`helm left no archive of ${title}.`);
    const path = join(home, pulled.slice(scratch.length));
    renameSync(pulled, path);
    if (kept && kept !== path) rmSync(kept, { force: true });
    return path;
  } catch (error) {
    if (!kept || !(error instanceof PullError)) throw error;
    tell(`${error.message} The copy from an earlier pull is used.`);
    return kept;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Runs `helm` with `args`, which begin with `pull`, unless the cache has the answer. Gives the archive's path. */
export function pullArchive(given: readonly string[], flags: Flags): Promise<string> {
  const args = flags['plain-http'] && given[1]?.startsWith('oci:') ? [...given, '--plain-http'] : given;
  return oncePerCommand(args, () =>
    pullAnew(args).catch((error: NodeJS.ErrnoException) => {
      if (error.syscall === undefined) throw error;
      throw new UsageError(
        `Cannot keep charts in ${cacheFolder()} (${error.code}). WHYENV_CACHE names another folder.`,
      );
    }),
  );
}
