import { defineRule, type Finding } from '../model/finding.ts';

const emptyFile = defineRule(
  'empty-file',
  'info',
  'A manifest file has nothing in it. `--fail-on-empty` makes it an error.',
);
const noContainers = defineRule(
  'no-containers',
  'info',
  'The input has no container, so no variable was checked. `--fail-on-empty` makes it an error.',
);

/** Whether a text has only white space, comments and document markers. */
export const isBlank = (text: string): boolean => !/^(?![ \t\uFEFF]*(?:(?:---|\.\.\.)[ \t]*)?(?:#|$))/m.test(text);

export const emptyFileFinding = (file: string, isError: boolean): Finding =>
  emptyFile({
    at: { file, line: 1, column: 1, endLine: 1, endColumn: 1 },
    severity: isError ? 'error' : undefined,
    summary: 'This file is empty, or has only comments.',
    remedy: 'If a command writes it, see whether that failed.',
  });

/** `subject` begins a sentence: `The input`. */
export const noContainersFinding = (subject: string, isSure: boolean, isError: boolean): Finding =>
  noContainers({
    at: undefined,
    severity: isError ? 'error' : undefined,
    summary: `${subject} has no container${isSure ? '' : ' that whyenv can tell'}, so no variable was checked.`,
  });
