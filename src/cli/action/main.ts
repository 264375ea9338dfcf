import { appendFileSync, readFileSync } from 'node:fs';
import { hasChanges } from '../../engine/query/diff/index.ts';
import { checkUse, parseFlags } from '../arguments.ts';
import { findDiff } from '../commands/diff.ts';
import { withConfig } from '../config/index.ts';
import { Repository } from '../git/repository.ts';
import { markdownOf } from '../output/diff/markdown.ts';
import { escaped } from '../output/terminal.ts';
import { UsageError } from '../usage.ts';
import { keepComment } from './comment.ts';

interface Event {
  readonly before?: string;
  readonly merge_group?: { readonly base_sha: string };
  readonly pull_request?: { readonly number: number; readonly base: { readonly sha: string } };
}

const { env } = process;

const input = (name: string): string => env[`INPUT_${name}`]?.trim() ?? '';
const linesOf = (name: string): string[] =>
  input(name)
    .split('\n')
    .flatMap((line) => line.trim() || []);

/** A workflow command is one line, in which `%` is the escape. */
const annotate = (level: 'warning' | 'error', message: string): void =>
  void process.stdout.write(`::${level}::${escaped(message).replaceAll('%', '%25')}\n`);

/** What the pull request or the push adds, and not what its base has gained meanwhile. */
function revisionsOf(event: Event): string[] {
  const head = input('HEAD') || 'HEAD';
  if (input('BASE')) return [input('BASE'), head];
  const repository = new Repository();
  // A pull request is checked out as a merge into its base, so two commits of history are enough.
  const isMerge =
    /^refs\/pull\/\d+\/merge$/.test(env.GITHUB_REF ?? '') && repository.parse(head)?.[0] === env.GITHUB_SHA;
  const pushed = event.merge_group?.base_sha ?? (/[^0]/.test(event.before ?? '') ? event.before : undefined);
  const base = isMerge ? `${head}^` : (event.pull_request?.base.sha ?? pushed ?? `${head}^`);
  if (!repository.parse(`${base}^{commit}`))
    throw new UsageError(`The checkout lacks ${base}. Give actions/checkout a fetch-depth of ${isMerge ? 2 : 0}.`);
  return event.pull_request && !isMerge ? [`${base}...${head}`] : [base, head];
}

async function run(): Promise<boolean> {
  const event = (env.GITHUB_EVENT_PATH ? JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')) : {}) as Event;
  const { flags, words } = parseFlags(linesOf('ARGUMENTS'));
  if (words.length > 0)
    throw new UsageError(`arguments takes flags only, and ${words[0]} is none. Write --flag=value.`);
  if (flags['show-secrets'])
    throw new UsageError('The action never shows secrets, since many can read what it writes.');
  if (flags['from-cluster']) throw new UsageError('The action compares two revisions, and takes no --from-cluster.');
  const paths = linesOf('PATHS');
  const { found, pathOf } = await findDiff(
    withConfig(checkUse('diff', [...revisionsOf(event), ...paths], flags, paths.length)),
  );
  const text = markdownOf(found, pathOf);
  const changed = hasChanges(found);
  if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, text);
  if (env.GITHUB_OUTPUT) appendFileSync(env.GITHUB_OUTPUT, `changed=${changed}\n`);
  if (input('COMMENT') === 'true' && event.pull_request) {
    const thread = {
      repository: `${env.GITHUB_API_URL}/repos/${env.GITHUB_REPOSITORY}`,
      number: event.pull_request.number,
      token: input('TOKEN'),
      marker: `<!-- whyenv diff: ${
        input('COMMENT_ID')
          .replace(/[^\w./]/g, '_')
          .slice(0, 200) || 'default'
      } -->`,
    };
    const isWorthOne =
      changed ||
      found.idleEdits.length > 0 ||
      found.findings.new.length > 0 ||
      found.caveats.some(({ isNear }) => isNear);
    await keepComment(thread, text, isWorthOne).catch((error: Error) =>
      annotate(
        'warning',
        `The comment was not written: ${error.message}. It needs the permission pull-requests: write, which a fork’s pull request never has.`,
      ),
    );
  }
  return changed;
}

try {
  if ((await run()) && input('FAIL_ON_CHANGE') === 'true') {
    annotate('error', 'An environment changes. The job’s summary says how.');
    process.exitCode = 1;
  }
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  annotate('error', error.message);
  process.exitCode = 2;
}
