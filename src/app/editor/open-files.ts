import { create } from 'zustand';
import { isDockerfileName } from '../../engine/runtime/names.ts';
import { textOf } from '../state/files.ts';
import { useWorkbench } from '../state/workbench.ts';
import { editor, Range } from './monaco.ts';
import { changeBetween } from './text-change.ts';

/** A change of more characters would hold up the page, so the file is put in anew, a slice to a task. */
export const LONGEST_EDIT = 200_000;
const SLICE = 60_000;
const LONGEST_COLOURED = 8_000_000;

/** The files whose text is still being put into the editor. They cannot be edited until it all is. */
export const useFilling = create<{ readonly paths: readonly string[] }>(() => ({ paths: [] }));

function languageOf(path: string, text: string): string {
  if (text.length > LONGEST_COLOURED) return 'plaintext';
  if (isDockerfileName(path)) return 'dockerfile';
  if (/\.(?:ya?ml|json|tpl)$|(?:^|\/)[^./]+$/i.test(path)) return 'yaml';
  return /\.(?:env|properties|ini|conf|toml)\b/i.test(path) ? 'ini' : 'plaintext';
}

const markLength = (text: string): number => Number(text.startsWith('\uFEFF'));

/** A file's Monaco model, kept in step with the store in both directions. */
export class OpenFile {
  readonly model = editor.createModel('');
  viewState: editor.ICodeEditorViewState | null = null;
  readonly #path: string;
  /** The store's text that the model stands for. The two differ where a file mixes its line ends. */
  #text = '';
  #receiving = false;
  #nextSlice: ReturnType<typeof setTimeout> | undefined;

  constructor(path: string, text: string) {
    this.#path = path;
    this.#fill(text, 0);
    this.model.onDidChangeContent(({ changes }) => {
      if (!this.#receiving) this.#send(changes);
    });
  }

  /** Takes a change that was made outside the editor. A short one, such as a fix, is a step that Ctrl+Z takes back. */
  receive(text: string): void {
    if (text === this.#text) return;
    const { model } = this;
    const mark = markLength(text);
    const change = changeBetween(this.#text, text);
    const sameForm = mark === markLength(this.#text) && text.includes('\r\n') === (model.getEOL() === '\r\n');
    if (!sameForm || !this.#isInStep() || change.text.length + change.end - change.start > LONGEST_EDIT) {
      this.#fill(text, 0);
      return;
    }
    this.#text = text;
    const range = Range.fromPositions(model.getPositionAt(change.start - mark), model.getPositionAt(change.end - mark));
    this.#quietly(() => {
      model.pushStackElement();
      model.pushEditOperations(null, [{ range, text: change.text }], () => null);
      model.pushStackElement();
    });
  }

  dispose(): void {
    this.#schedule(undefined);
    this.model.dispose();
  }

  /** Whether an offset in the model is the same offset in the store's text. */
  #isInStep(): boolean {
    return this.#text.length === this.model.getValueLength(undefined, true);
  }

  /** Patches the store's text, which is far quicker than reading a long model whole. */
  #send(changes: readonly editor.IModelContentChange[]): void {
    const mark = markLength(this.#text);
    for (const { rangeOffset, rangeLength, text } of changes) {
      this.#text = this.#text.slice(0, mark + rangeOffset) + text + this.#text.slice(mark + rangeOffset + rangeLength);
    }
    if (!this.#isInStep()) this.#text = this.model.getValue(undefined, true);
    useWorkbench.getState().setFile(this.#path, this.#text);
  }

  /** Puts in the slice of whole lines that begins at `from`, and leaves the next for a later task. */
  #fill(text: string, from: number): void {
    const { model } = this;
    const to = text.indexOf('\n', from + SLICE) + 1 || text.length;
    this.#text = text;
    this.#quietly(() => {
      if (from > 0)
        model.applyEdits([{ range: model.getFullModelRange().collapseToEnd(), text: text.slice(from, to) }]);
      else model.setValue(text.slice(0, to));
    });
    if (from === 0) editor.setModelLanguage(model, languageOf(this.#path, text));
    this.#schedule(to < text.length ? () => this.#fill(text, to) : undefined);
  }

  #schedule(next: (() => void) | undefined): void {
    clearTimeout(this.#nextSlice);
    this.#nextSlice = next && setTimeout(next);
    const { paths } = useFilling.getState();
    if (paths.includes(this.#path) === Boolean(next)) return;
    useFilling.setState({ paths: next ? [...paths, this.#path] : paths.filter((path) => path !== this.#path) });
  }

  #quietly(edit: () => void): void {
    this.#receiving = true;
    edit();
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
      file.dispose();
    }
  }
});
