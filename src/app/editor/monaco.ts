import { editor } from 'monaco-editor/editor';
// None of these features needs Monaco's own worker, so there is none.
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codeAction/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/contextmenu/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/gotoError/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/placeholderText/register';
import 'monaco-editor/features/toggleTabFocusMode/register';
import 'monaco-editor/features/wordOperations/register';
import 'monaco-editor/languages/definitions/dockerfile/register';
import 'monaco-editor/languages/definitions/ini/register';
import 'monaco-editor/languages/definitions/yaml/register';
import './editor.css';

export { editor, type IRange, KeyCode, languages, MarkerSeverity, Range } from 'monaco-editor/editor';

/** One of the page's colours as it is now. Monaco takes only hex. */
function colour(name: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(--color-${name})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`;
}

const TOKENS = {
  '': 'ink',
  string: 'ink',
  type: 'key',
  key: 'key',
  comment: 'muted',
  operators: 'muted',
  delimiter: 'muted',
  number: 'warn',
  keyword: 'warn',
  variable: 'unknown',
  namespace: 'unknown',
  tag: 'unknown',
  metatag: 'muted',
};

/** Gives Monaco the page's colours. */
export function applyTheme(dark: boolean): void {
  editor.defineTheme('whyenv', {
    base: dark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: Object.entries(TOKENS).map(([token, name]) => ({ token, foreground: colour(name) })),
    colors: {
      focusBorder: colour('accent'),
      foreground: colour('ink'),
      'textLink.foreground': colour('accent'),
      'scrollbarSlider.background': `${colour('muted')}40`,
      'editor.background': colour('surface'),
      'editor.foreground': colour('ink'),
      'editor.lineHighlightBackground': colour('hover'),
      'editor.selectionBackground': colour('selection'),
      'editor.inactiveSelectionBackground': colour('selection'),
      'editor.placeholder.foreground': colour('muted'),
      'editorLineNumber.foreground': colour('muted'),
      'editorLineNumber.activeForeground': colour('ink'),
      'editorIndentGuide.background1': colour('line'),
      'editorIndentGuide.activeBackground1': colour('line-strong'),
      ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, colour('muted')])),
      'editorWidget.background': colour('raised'),
      'editorWidget.border': colour('line-strong'),
    },
  });
  editor.setTheme('whyenv');
}

export const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  model: null,
  automaticLayout: true,
  // With EditContext, the browser is handed all of a selection, however long.
  editContext: false,
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--font-mono'),
  fontSize: 12.5,
  lineHeight: 20,
  padding: { top: 8, bottom: 8 },
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 16,
  glyphMargin: true,
  folding: false,
  renderFinalNewline: 'on',
  tabSize: 2,
  detectIndentation: false,
  minimap: { enabled: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  scrollBeyondLastLine: false,
  scrollbar: {
    verticalScrollbarSize: 10,
    horizontalScrollbarSize: 10,
    useShadows: false,
    alwaysConsumeMouseWheel: false,
  },
  renderLineHighlightOnlyWhenFocus: true,
  matchBrackets: 'never',
  fixedOverflowWidgets: true,
  placeholder: '# Paste or type manifests here.',
};
