import { defineRule, type Finding } from '../model/finding.ts';

const emptyFile = defineRule(
  'empty-file',
  'info',
  'A manifest file has nothing in it. `--fail-on-empty` makes it an error.',
  'Delete the file. If a command writes it, see whether that command failed.',
);
const noContainers = defineRule(
  'no-containers',
  'info',
  'The input has no container, so no variable was checked. `--fail-on-empty` makes it an error.',
  'Check the paths, and whether the chart’s values switch its workloads on. A remote chart needs `--pull`.',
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
