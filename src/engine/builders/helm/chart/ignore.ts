import { derived } from '../../../model/caches.ts';
import { originIn, type SourceText } from '../../../model/origin.ts';
import { baseName, folderOf } from '../../../model/paths.ts';
import { HelmFailure } from '../failure.ts';
import { globMatcher } from './glob.ts';
import { invalidChart } from './metadata.ts';

type IgnoreRule = (path: string, isFolder: boolean) => boolean;

function ruleOf(line: string): IgnoreRule | undefined {
  const isNegated = line.startsWith('!');
  const needsFolder = line.endsWith('/');
  const pattern = line.slice(Number(isNegated), needsFolder ? -1 : undefined);
  const matches = line.includes('**') ? undefined : globMatcher(pattern.replace(/^\//, ''), false);
  if (!matches) return undefined;
  const takesWholePath = pattern.includes('/');
  // Unlike git, Helm ignores all that a negated rule does not match.
  return (path, isFolder) =>
    isNegated !== ((isFolder || !needsFolder) && matches(takesWholePath ? path : baseName(path)));
}

const rulesOf = derived((source: SourceText): IgnoreRule[] =>
  Array.from(source.text.matchAll(/^[^\S\n]*([^#\s].*)/gm), ({ 0: whole, 1: line = '', index }) => {
    const rule = ruleOf(line.trim());
    if (rule) return rule;
    throw new HelmFailure(
      invalidChart({
        at: originIn(source, index, index + whole.length),
        summary: 'Helm cannot use this line of .helmignore.',
        realError: line.includes('**') ? 'double-star (**) syntax is not supported' : 'syntax error in pattern',
      }),
    );
  }),
);

/** Tells the files that Helm leaves out, by their paths in the chart. Only the outermost chart's `.helmignore` counts. */
export function ignoredBy(helmignore: SourceText | undefined): (path: string) => boolean {
  const rules: IgnoreRule[] = [(path) => /^templates\/\.[^/]+$/.test(path), ...(helmignore ? rulesOf(helmignore) : [])];
  const folders = new Map([['', false]]);
  const isFolderIgnored = (folder: string): boolean => {
    const isIgnored =
      folders.get(folder) ?? (isFolderIgnored(folderOf(folder)) || rules.some((rule) => rule(folder, true)));
    folders.set(folder, isIgnored);
    return isIgnored;
  };
  return (path) => isFolderIgnored(folderOf(path)) || rules.some((rule) => rule(path, false));
}
