import { isDockerfileName } from '../../engine/runtime/names.ts';
import { textOf } from '../state/files.ts';
import { useWorkbench } from '../state/workbench.ts';
import { editor, Range } from './monaco.ts';
import { changeBetween } from './text-change.ts';

/** A longer change from outside is not put in the editor's history, which would hold up the page. The toast undoes it. */
const LONGEST_EDIT = 200_000;

function languageOf(path: string): string {
  if (isDockerfileName(path)) return 'dockerfile';
  if (/\.(?:ya?ml|json)$|(?:^|\/)[^./]+$/i.test(path)) return 'yaml';
  return /\.(?:env|properties|ini|conf|toml)\b/i.test(path) ? 'ini' : 'plaintext';
}

/** A file's Monaco model, kept in step with the store in both directions. */
export class OpenFile {
  readonly model: editor.ITextModel;
  viewState: editor.ICodeEditorViewState | null = null;
  /** The store's text that the model stands for. The two differ where a file mixes its line ends. */
  #text: string;
  #receiving = false;

  constructor(path: string, text: string) {
    this.#text = text;
    this.model = editor.createModel(text, languageOf(path));
    this.model.updateOptions({
      tabSize: 2,
      indentSize: 2,
      insertSpaces: true,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    });
    this.model.onDidChangeContent(() => {
      if (this.#receiving) return;
      this.#text = this.model.getValue(undefined, true);
      useWorkbench.getState().setFile(path, this.#text);
    });
  }

  /** Takes a change that was made outside the editor, such as a fix, as one step that Ctrl+Z takes back. */
  receive(text: string): void {
    if (text === this.#text) return;
    const { model } = this;
    const sameForm =
      text.startsWith('\uFEFF') === this.#text.startsWith('\uFEFF') &&
      text.includes('\r\n') === (model.getEOL() === '\r\n');
    const change = changeBetween(model.getValue(), text.replace(/^\uFEFF/, ''));
    this.#text = text;
    this.#receiving = true;
    if (sameForm && change.text.length + change.end - change.start <= LONGEST_EDIT) {
      const range = Range.fromPositions(model.getPositionAt(change.start), model.getPositionAt(change.end));
      model.pushStackElement();
      model.pushEditOperations(null, [{ range, text: change.text }], () => null);
      model.pushStackElement();
    } else model.setValue(text);
    this.#receiving = false;
  }
}

const opened = new Map<string, OpenFile>();

/** Models are made when a file is first shown, so a tree of thousands costs nothing. */
export function openFile(path: string): OpenFile {
  const file = opened.get(path) ?? new OpenFile(path, textOf(useWorkbench.getState().scenario.files, path) ?? '');
  opened.set(path, file);
  return file;
}

useWorkbench.subscribe(({ scenario: { files }, loads }, before) => {
  if (files === before.scenario.files && loads === before.loads) return;
  for (const [path, file] of opened) {
    const text = loads === before.loads ? textOf(files, path) : undefined;
    if (text !== undefined) file.receive(text);
    else {
      opened.delete(path);
      file.model.dispose();
    }
  }
});
