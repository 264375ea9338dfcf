import { spawn } from 'node:child_process';
import { isRecord } from '../../engine/scenario-schema.ts';
import { type Flags, UsageError } from '../usage.ts';
import type { LiveObject } from './objects.ts';

/** Long enough for a login in a browser. */
const TIME_LIMIT = 120_000;
const MOST_OUTPUT = 256 * 2 ** 20;
const MOST_AT_ONCE = 6;

/** What one `kubectl get` gave. It may give some objects and be refused others. */
export interface Answer {
  readonly objects: readonly LiveObject[];
  /** kubectl's last word, where it failed. */
  readonly error?: string;
  readonly isForbidden: boolean;
}

interface Ended {
  readonly out: string;
  readonly error?: string;
}

function parsed(text: string): Readonly<Record<string, unknown>> | undefined {
  try {
    const data: unknown = JSON.parse(text);
    return isRecord(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

const isObject = (item: unknown): item is LiveObject =>
  isRecord(item) && typeof item.kind === 'string' && isRecord(item.metadata) && typeof item.metadata.name === 'string';

/** The client's log lines, such as `E0102 15:04:05`, come before its own message and only repeat it. */
function lastWord(stderr: string): string | undefined {
  const lines = stderr.split(/\r?\n/).filter((line) => line.trim() !== '');
  return lines.findLast((line) => !/^(?:[EWI]\d{4} |Warning: )/.test(line)) ?? lines.at(-1);
}

/** The user's kubectl. It is only ever run with `get`, `version` and `config view`. */
export class Kubectl {
  readonly #connection: readonly string[];
  readonly #waiting: (() => void)[] = [];
  #running = 0;
  /** Until then a login plugin may ask something, so one process runs at a time and has the terminal. */
  #isLoggedIn = false;

  constructor({ context, kubeconfig }: Flags) {
    if (context === '' || kubeconfig === '') throw new UsageError('--context and --kubeconfig each take a name.');
    this.#connection = Object.entries({ context, kubeconfig }).flatMap(([flag, value]) =>
      value ? `--${flag}=${value}` : [],
    );
  }

  #spawn(args: readonly string[]): Promise<Ended> {
    const hasTerminal = !this.#isLoggedIn && process.stdin.isTTY && process.stderr.isTTY;
    const child = spawn('kubectl', [...args, ...this.#connection], {
      stdio: [hasTerminal ? 'inherit' : 'ignore', 'pipe', 'pipe'],
    });
    // The timer of spawn's own `timeout` would keep whyenv waiting after a kubectl that never started.
    setTimeout(() => child.kill(), TIME_LIMIT).unref();
    const [out, err]: [Buffer[], Buffer[]] = [[], []];
    let size = 0;
    child.stdout.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MOST_OUTPUT) child.kill();
      else out.push(chunk);
    });
    child.stderr.on('data', (chunk: Buffer) => err.push(chunk));
    // What kubectl says while it keeps running is a login plugin's prompt.
    const prompting = setTimeout(() => {
      if (!hasTerminal) return;
      process.stderr.write(Buffer.concat(err));
      child.stderr.pipe(process.stderr);
    }, 1500).unref();
    return new Promise((resolve, reject) => {
      child.on('error', ({ code, message }: NodeJS.ErrnoException) =>
        reject(new UsageError(`Cannot run kubectl: ${code === 'ENOENT' ? 'it is not on the PATH' : message}.`)),
      );
      child.on('exit', () => {
        if (!child.killed) return;
        const cause =
          size > MOST_OUTPUT ? `printed over ${MOST_OUTPUT / 2 ** 20} MiB` : `took over ${TIME_LIMIT / 1000} seconds`;
        for (const stream of [child.stdout, child.stderr]) stream.destroy();
        reject(new UsageError(`kubectl ${args.slice(0, 2).join(' ')} ${cause}, and was stopped.`));
      });
      child.on('close', (code, signal) => {
        clearTimeout(prompting);
        const error = lastWord(Buffer.concat(err).toString()) ?? `It ended with ${signal ?? `exit code ${code}`}.`;
        resolve({ out: Buffer.concat(out).toString(), ...(code !== 0 && { error }) });
      });
    });
  }

  async #run(...args: readonly string[]): Promise<Ended> {
    while (this.#running >= (this.#isLoggedIn ? MOST_AT_ONCE : 1))
      await new Promise<void>((resume) => this.#waiting.push(resume));
    this.#running += 1;
    const ended = await this.#spawn(args);
    this.#running -= 1;
    return ended;
  }

  #next(): void {
    for (const resume of this.#waiting.splice(0)) resume();
  }

  /** The namespace of the context. No server is asked. */
  async namespace(): Promise<string> {
    const { out } = await this.#run('config', 'view', '--minify', '--output=json');
    const [entry] = [parsed(out)?.contexts].flat();
    const namespace = isRecord(entry) && isRecord(entry.context) && entry.context.namespace;
    return typeof namespace === 'string' && namespace ? namespace : 'default';
  }

  /** The server's release, if it tells. */
  async release(): Promise<string | undefined> {
    const server = parsed((await this.#run('version', '--output=json')).out)?.serverVersion;
    this.#next();
    return isRecord(server) && typeof server.gitVersion === 'string' ? server.gitVersion : undefined;
  }

  /** Without a namespace, from all. The first answer shows whether the cluster can be reached at all, and throws if not. */
  async get(what: readonly string[], namespace: string | undefined): Promise<Answer> {
    const scope = namespace === undefined ? '--all-namespaces' : `--namespace=${namespace}`;
    const { out, error } = await this.#run('get', ...what, scope, '--output=json', '--show-managed-fields');
    const isForbidden = error !== undefined && /\(Forbidden\)|\bis forbidden\b/.test(error);
    const isAnswer = error === undefined || isForbidden || /\(NotFound\)|doesn't have a resource type/.test(error);
    if (!isAnswer && !this.#isLoggedIn) throw new UsageError(`kubectl cannot read the cluster. ${error}`);
    const data = parsed(out);
    // Its text is not quoted, since it may be a Secret's.
    if (!data && out.trim() !== '' && !error) throw new UsageError(`kubectl get ${what[0]} printed no JSON.`);
    this.#isLoggedIn = true;
    this.#next();
    return { objects: (Array.isArray(data?.items) ? data.items : [data]).filter(isObject), error, isForbidden };
  }
}
