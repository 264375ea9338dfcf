import { fixOf, replaceText } from '../../../fixes/edits.ts';
import { defineRule, type FindingDetails, type Rule } from '../../../model/finding.ts';
import { originIn, type SourceText } from '../../../model/origin.ts';
import { kustomizeReleases } from '../core/releases.ts';
import type { Run } from '../core/run.ts';
import type { EnvEntry } from './env-file.ts';

export const emptyBareKeys = kustomizeReleases.change(
  '5.0.0',
  'A key without = in an env file is empty. Before, it took its value from the shell that ran the build.',
);
const warnsOfBareKeys = kustomizeReleases.change('4.5.6', 'A key without = in an env file prints a warning.');

const bareKey = defineRule(
  'env-file-bare-key',
  'warning',
  'A line of an env file has no `=`; its value depends on the release.',
  'Write the line as `KEY=value`, before the build if the value comes from a pipeline.',
);
const keptQuotes = defineRule(
  'env-file-quotes',
  'warning',
  'The quotes in an env file are part of the value.',
  'Take the quotes away. Spaces inside a value need none.',
);
const keptExport = defineRule(
  'env-file-export',
  'warning',
  '`export` in an env file is part of the key.',
  'Take `export` off the line. kustomize does not read the file as a shell would.',
);
const keptComment = defineRule(
  'env-file-comment',
  'warning',
  'A comment after a value in an env file is part of the value.',
  'Put the comment on a line of its own.',
);
const keptSpaces = defineRule(
  'env-file-spaces',
  'warning',
  'The spaces round `=` and at the end of a line of an env file are kept.',
  'Write `KEY=value`, without spaces round `=` or after the value.',
);
const lostLines = defineRule(
  'env-file-lost-lines',
  'warning',
  'A line of 64 KiB, or a lone carriage return, hides lines of an env file.',
  'Save the file with LF line ends, and list a long value under the generator’s `files`.',
);

/** A file that is no env file at all has a remark on every line, and these make the point. */
const MOST_NOTES = 500;

/** A stray line in a Secret's file may be a piece of the secret, so only a plain name is ever shown. */
export const isShowable = (key: string, isSecret: boolean): boolean =>
  isSecret ? /^([A-Z]+\d?|[A-Z][A-Z\d]*(_[A-Z\d]+)+) *$/.test(key) : /^[\w.-]+ *$/.test(key);

function bareKeyAdvice({ settings }: Run, name: string): Pick<FindingDetails, 'summary' | 'remedy'> {
  const { from } = emptyBareKeys;
  if (emptyBareKeys.in(settings)) {
    return {
      summary: `${name} has no =, so it is empty. Before kustomize ${from}, as in kubectl up to 1.26, it took its value from the shell that ran the build.`,
      remedy: 'Write the value into the file before the build.',
    };
  }
  const manner = warnsOfBareKeys.in(settings) ? 'with a warning' : 'in silence';
  return {
    summary: `${name} has no =, so it takes its value from the shell that runs the build, ${manner}. From kustomize ${from} it is empty.`,
    remedy: `${settings.buildEnv ? 'W' : 'Fill in the build environment to see the value, and w'}rite it into the file before you upgrade.`,
  };
}

/** Notes where kustomize does not see the lines that an editor shows. */
export function noteLostLines({ findings }: Run, source: SourceText, cutAt: number | undefined): void {
  if (cutAt !== undefined) {
    const summary = 'This line has 64 KiB or more. kustomize silently ignores it and the rest of the file.';
    findings.push(
      lostLines({ at: originIn(source, cutAt, cutAt + 1), summary, remedy: 'List the value under files.' }),
    );
  }
  const lone = source.text.search(/\r[^\r\n]/);
  if (lone < 0) return;
  const summary =
    'This line ends in a carriage return alone, so kustomize takes what follows for more of the same line.';
  findings.push(lostLines({ at: originIn(source, lone, lone), summary, remedy: 'Save the file with LF line ends.' }));
}

/** Notes what a line means to kustomize, where a shell or a dotenv library would read it otherwise. */
export function noteEnvLine(run: Run, source: SourceText, entry: EnvEntry, isSecret: boolean): void {
  if (run.envNotes.size >= MOST_NOTES) return;
  const { key, value, start, valueStart, end } = entry;
  const exported = /^export\s+/.exec(key)?.[0] ?? '';
  const bare = key.slice(exported.length).trim();
  const name = isShowable(bare, isSecret && !value?.replaceAll('=', '')) ? bare : 'This line';
  const note = (rule: Rule, isAboutValue: boolean, details: Omit<FindingDetails, 'at'>): void => {
    const finding = rule({ at: originIn(source, start, end), ...details });
    run.envNotes.set(`${finding.file}:${finding.line}:${finding.rule}`, { finding, isAboutValue });
  };
  const cutting = (title: string, ...ranges: [number, number][]): Pick<FindingDetails, 'fixes' | 'remedy'> => ({
    remedy: `${title}.`,
    fixes: [fixOf(title, ...ranges.map(([from, to]) => replaceText({ source, start: from, end: to }, '')))],
  });

  if (exported) {
    const summary = `${name} keeps the word export in its key: kustomize does not read the file as a shell would.`;
    note(keptExport, false, { summary, ...cutting('Remove export', [start, start + exported.length]) });
  }
  if (value === undefined) {
    note(bareKey, false, bareKeyAdvice(run, name));
  } else if (key !== key.trimEnd()) {
    const summary = `${name} keeps the spaces round its =, in the key and in the value.`;
    const keyEnd = start + key.trimEnd().length;
    const ranges: [number, number][] = [
      [keyEnd, valueStart - 1],
      [valueStart, end - value.trimStart().length],
    ];
    note(keptSpaces, false, { summary, ...cutting('Remove the spaces', ...ranges) });
  } else if (/^(["']).*\1$/s.test(value)) {
    const summary = `${name} keeps its quotes: in an env file they are part of the value.`;
    note(keptQuotes, true, { summary, ...cutting('Remove the quotes', [valueStart, valueStart + 1], [end - 1, end]) });
  } else if (/\s#\s/.test(value)) {
    const summary = `${name} keeps the text from # on: only a whole line is a comment.`;
    const valueEnd = valueStart + value.slice(0, value.search(/\s#\s/)).trimEnd().length;
    note(keptComment, true, { summary, ...cutting('Remove the comment', [valueEnd, end]) });
  } else if (/\S[ \t]+$/.test(value.slice(-200))) {
    const summary = `${name} keeps the spaces at the end of its line.`;
    note(keptSpaces, true, { summary, ...cutting('Remove the spaces', [valueStart + value.trimEnd().length, end]) });
  }
}
