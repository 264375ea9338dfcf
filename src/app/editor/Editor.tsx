import { type ClipboardEvent, type ReactElement, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Origin } from '../../engine/model/origin.ts';
import { useTheme } from '../state/theme.ts';
import { useWorkbench } from '../state/workbench.ts';
import { useEngine } from '../worker/client.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { annotate, rangeOf } from './annotate.ts';
import { editorTasks } from './editor-tasks.ts';
import { KeyReach } from './KeyReach.tsx';
import { applyTheme, editor, KeyCode, OPTIONS } from './monaco.ts';
import { LONGEST_EDIT, openFile, useFilling } from './open-files.ts';
import { UnreadFile } from './UnreadFile.tsx';

type CodeEditor = editor.IStandaloneCodeEditor;

/** Annotations are asked for in blocks of this many lines: the one in view and its neighbours. */
const BLOCK = 200;
const NOTHING_TO_CLOSE =
  '!findWidgetVisible && !editorHasMultipleSelections && !markersNavigationVisible && !editorHoverVisible && !codeActionMenuVisible && !messageVisible';
/** In the order of trying. What follows the editor comes first, or Tab would only lead back into it. */
const WAYS_OUT = [
  '[aria-label=Inspector] button',
  'section[aria-label=Compare] select',
  '[aria-label=Panes] button',
  '[aria-label=Source] button',
];

/** The last request to select text that was carried out. It outlives an editor, so that a new one does not repeat it. */
let followed: Origin | undefined;

/** Selects the text that the table points at. Escape goes back there, which also keeps Tab from being a trap. */
function useJumps(code: CodeEditor | undefined, path: string, filling: boolean): void {
  const origin = useWorkbench((state) => state.shownOrigin);
  const cameFrom = useRef<Element>(null);
  useEffect(() => {
    if (!code || origin?.file !== path || origin === followed || useFilling.getState().paths.includes(path)) return;
    followed = origin;
    if (origin.quiet) {
      code.revealLineNearTop(origin.line, editor.ScrollType.Immediate);
      return;
    }
    if (!code.hasWidgetFocus()) cameFrom.current = document.activeElement;
    code.setSelection(rangeOf(origin));
    code.revealRangeInCenterIfOutsideViewport(rangeOf(origin), editor.ScrollType.Immediate);
    // On a touch screen the keyboard would cover what was asked for.
    if (!matchMedia('(pointer: coarse)').matches) code.focus();
    useWorkbench.setState({ cursor: { file: path, line: origin.line, column: origin.column, jumped: true } });
  }, [code, origin, path, filling]);

  useEffect(() => {
    function leave(): void {
      const places = [cameFrom.current, ...WAYS_OUT.map((selector) => document.querySelector(selector))];
      for (const place of places) if (place instanceof HTMLElement && code?.hasTextFocus()) place.focus();
    }
    const action = code?.addAction({
      id: 'whyenv.leave',
      label: 'Leave the editor',
      keybindings: [KeyCode.Escape],
      keybindingContext: NOTHING_TO_CLOSE,
      run: leave,
    });
    return () => action?.dispose();
  }, [code]);
}

function useAnnotations(code: CodeEditor | undefined, path: string, filling: boolean): void {
  const [block, setBlock] = useState(0);
  useEffect(() => {
    const listener = code?.onDidScrollChange(() =>
      setBlock(Math.floor((code.getVisibleRanges()[0]?.startLineNumber ?? 0) / BLOCK)),
    );
    return () => listener?.dispose();
  }, [code]);
  useAnswer(async () => {
    const answer = await editorTasks.annotations({ file: path, from: (block - 1) * BLOCK, to: (block + 2) * BLOCK });
    const { files } = useWorkbench.getState().scenario;
    // Positions in an older text would be drawn in the wrong place. The next report brings new ones.
    if (files === useEngine.getState().resolved?.files && Object.hasOwn(files, path))
      annotate(openFile(path).model, files, answer);
  }, [path, block, filling]);
}

/** Monaco takes a long paste in one task. Through the store it arrives in slices, and the toast undoes it. */
function takeLongPaste(event: ClipboardEvent, code: CodeEditor | undefined, path: string): void {
  const pasted = event.clipboardData.getData('text/plain');
  const selection = code?.getSelection();
  if (
    pasted.length <= LONGEST_EDIT ||
    !selection ||
    !code?.hasTextFocus() ||
    useFilling.getState().paths.includes(path)
  )
    return;
  event.preventDefault();
  event.stopPropagation();
  const { model } = openFile(path);
  const before = model.getValueInRange(
    model.getFullModelRange().setEndPosition(selection.startLineNumber, selection.startColumn),
  );
  const after = model.getValueInRange(
    model.getFullModelRange().setStartPosition(selection.endLineNumber, selection.endColumn),
  );
  const { scenario, change } = useWorkbench.getState();
  change(`Pasted into ${path}`, { ...scenario, files: { ...scenario.files, [path]: before + pasted + after } });
}

/** Monaco on one of the scenario's files. */
export default function Editor({ path, autoFocus }: { path: string; autoFocus: boolean }): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const [code, setCode] = useState<CodeEditor>();
  const dark = useTheme((state) => state.dark);
  const loads = useWorkbench((state) => state.loads);

  const filling = useFilling(({ paths }) => paths.includes(path));

  useLayoutEffect(() => applyTheme(dark), [dark]);
  useLayoutEffect(() => {
    if (!host.current) return;
    const created = editor.create(host.current, OPTIONS);
    // The reach panel takes its room from the editor, and must not cover the line that it is about.
    created.onDidLayoutChange(() => {
      const line = useWorkbench.getState().cursor?.line;
      if (line !== undefined && line === created.getPosition()?.lineNumber)
        created.revealLine(line, editor.ScrollType.Immediate);
    });
    setCode(created);
    document.fonts.ready.then(editor.remeasureFonts);
    return () => created.dispose();
  }, []);
  useLayoutEffect(() => {
    if (!code) return;
    const file = openFile(path);
    code.setModel(file.model);
    code.restoreViewState(file.viewState);
    code.updateOptions({ ariaLabel: `Text of ${path}. Press Escape to leave the editor.` });
    const listener = code.onDidChangeCursorPosition(({ position: { lineNumber: line, column }, source }) => {
      const { cursor } = useWorkbench.getState();
      const moved = cursor?.file !== path || cursor.line !== line || source === 'mouse';
      const jumped = !code.hasWidgetFocus();
      // Without the focus, the cursor only moves with its text, as after a fix.
      if (moved && source !== 'api' && (!jumped || cursor?.file === path))
        useWorkbench.setState({ cursor: { file: path, line, column, jumped } });
    });
    return () => {
      listener.dispose();
      file.viewState = code.saveViewState();
    };
  }, [code, path, loads]);
  useEffect(() => {
    if (autoFocus) code?.focus();
  }, [code, autoFocus]);
  useLayoutEffect(() => code?.updateOptions({ readOnly: filling }), [code, filling]);
  useJumps(code, path, filling);
  useAnnotations(code, path, filling);

  return (
    <>
      <div ref={host} className="min-h-0 flex-1" onPasteCapture={(event) => takeLongPaste(event, code, path)} />
      <UnreadFile path={path} />
      <KeyReach path={path} />
    </>
  );
}
