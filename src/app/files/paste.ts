import { useEffect } from 'react';
import { isValuesFile } from '../../engine/builders/helm/detect.ts';
import { LIMITS } from '../../engine/limits.ts';
import { freePath } from '../state/files.ts';
import { notify } from '../state/notice.ts';
import { useWorkbench } from '../state/workbench.ts';
import { isExample } from '../workbench/example.ts';
import { isDisposable, isHelmWork, replaceFiles } from './intake.ts';

export const PASTE_KEYS = /Mac|iP/.test(navigator.platform) ? '⌘V' : 'Ctrl+V';

/** Whether a text is a helm command, or a short script, and not the output of one or a file that mentions one. */
const isHelmCommand = (text: string): boolean =>
  text.length < 20_000 &&
  /\bhelm3?(?:\.exe)?\s[^\n]*\b(?:template|install|upgrade)\b/.test(text) &&
  !/^[\w-]+:(?:\s|$)/m.test(text);

/** Pasted text takes the example's place. Beside the reader's own files it becomes a new one. A link opens, and a helm command is followed. */
async function takeText(text: string): Promise<void> {
  // A link that was made on another machine names an address that this reader may not have.
  const fragment = /^\s*https?:\/\/[^\s#]+(#v\d+=\S*)\s*$/.exec(text)?.[1];
  if (fragment) {
    location.assign(fragment);
    return;
  }
  if (isHelmCommand(text) && (await import('../environment/helm/paste-command.ts')).takeHelmCommand(text)) return;
  const helm = isHelmWork() ? await import('../environment/helm/arrange.ts') : undefined;
  const { scenario, change } = useWorkbench.getState();
  if (!helm && isDisposable(scenario.files)) {
    replaceFiles(isExample(scenario.files) ? 'Pasted over the example' : 'Pasted', {
      [isValuesFile('app.yaml', text) ? 'values.yaml' : 'app.yaml']: text,
    });
    return;
  }
  const file = helm?.lackingValuesFile(scenario, text) ?? freePath(scenario.files, 'pasted');
  const after = { ...scenario, files: { ...scenario.files, [file]: text }, view: { ...scenario.view, file } };
  change(`Pasted as ${file}`, helm?.arranged(after, { paths: [file], single: [file] }) ?? after);
}

function refusesSize(text: string): boolean {
  if (text.length <= LIMITS.inputSize) return false;
  notify({
    tone: 'error',
    text: `Nothing was pasted. The text is past the limit of ${LIMITS.inputSize / 2 ** 20} MB.`,
  });
  return true;
}

let claimant: ((text: string) => void) | undefined;

/** `isBesideResults`: a panel of the results may claim the text, as it may a paste by keyboard. */
export async function pasteFromClipboard(isBesideResults = false): Promise<void> {
  try {
    const text = await navigator.clipboard.readText();
    if (!/\S/.test(text)) notify({ tone: 'error', text: 'The clipboard holds no text. Copy your manifests first.' });
    else if (!refusesSize(text)) ((isBesideResults && claimant) || takeText)(text);
  } catch {
    notify({
      tone: 'error',
      text: `The browser did not let the page read the clipboard. Press ${PASTE_KEYS} instead.`,
    });
  }
}

function handlePaste(event: ClipboardEvent): void {
  const target = document.activeElement;
  const inEditor = Boolean(target?.closest('.monaco-editor')) && !target?.closest('.find-widget');
  if (!inEditor && target?.closest('input, textarea, [role=dialog]')) return;
  const text = event.clipboardData?.getData('text/plain') ?? '';
  const refused = refusesSize(text);
  // In the example's editor, a word or an indented piece is an edit; anything with a top level of its own is a manifest.
  const overExample =
    isExample(useWorkbench.getState().scenario.files) &&
    /^(?:[\w-]+:\s.*\n|env:|---|\{|[ \t>`]*apiVersion:)/m.test(text);
  const isCommand = /^\s*(?:\$ )?helm\s/.test(text) && isHelmCommand(text);
  if (!refused && (inEditor ? !overExample && !isCommand : !/\S/.test(text))) return;
  event.preventDefault();
  event.stopPropagation();
  // Reading a long clipboard is work enough for one task.
  if (!refused) setTimeout(inEditor ? takeText : (claimant ?? takeText), 0, text);
}

/** While the caller is on screen, a paste outside the editor and the text boxes is its own, and makes no file. */
export function useClaimedPaste(take: (text: string) => void): void {
  useEffect(() => {
    claimant = take;
    return () => {
      claimant = undefined;
    };
  }, [take]);
}

export function usePagePaste(): void {
  useEffect(() => {
    addEventListener('paste', handlePaste, { capture: true });
    return () => removeEventListener('paste', handlePaste, { capture: true });
  }, []);
}
