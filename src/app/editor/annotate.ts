import type { Finding, Fix } from '../../engine/model/finding.ts';
import { type Origin, placeOf } from '../../engine/model/origin.ts';
import type { Files } from '../../engine/scenario.ts';
import { useWorkbench } from '../state/workbench.ts';
import { editor, type IRange, languages, MarkerSeverity, Range } from './monaco.ts';
import type { Annotations } from './tasks.ts';

const FIX_COMMAND = 'whyenv.fix';
const SEVERITIES = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning, info: MarkerSeverity.Info } as const;

export const rangeOf = ({ line, column, endLine, endColumn }: Origin): IRange => ({
  startLineNumber: line,
  startColumn: column,
  endLineNumber: endLine,
  endColumn,
});

interface Drawn {
  /** The files that the findings were made from. */
  readonly files: Files;
  readonly marked: readonly { readonly finding: Finding; readonly range: IRange }[];
  readonly decorations: string[];
}

const drawn = new WeakMap<editor.ITextModel, Drawn>();

/** Draws findings as markers, and says after each lost value what became of it. */
export function annotate(model: editor.ITextModel, files: Files, { findings, lost }: Annotations): void {
  const marked = findings.flatMap((finding) => {
    const place = placeOf(finding);
    return place ? { finding, range: rangeOf(place) } : [];
  });
  const decorations = lost.flatMap((value): editor.IModelDeltaDecoration[] => {
    const range = model.validateRange(rangeOf(value));
    const end = { lineNumber: range.startLineNumber, column: model.getLineMaxColumn(range.startLineNumber) };
    const after = {
      content: `  ← ${value.label}`,
      inlineClassName: 'fate',
      cursorStops: editor.InjectedTextCursorStops.None,
    };
    return [
      { range, options: { inlineClassName: 'lost' } },
      {
        range: Range.fromPositions(end),
        options: { after, showIfCollapsed: true, stickiness: editor.TrackedRangeStickiness.GrowsOnlyWhenTypingAfter },
      },
    ];
  });
  drawn.set(model, {
    files,
    marked,
    decorations: model.deltaDecorations(drawn.get(model)?.decorations ?? [], decorations),
  });
  const markers = marked.map(({ finding: { severity, message, rule }, range }) => ({
    ...range,
    message,
    code: rule,
    severity: SEVERITIES[severity],
  }));
  editor.setModelMarkers(model, 'whyenv', markers);
}

// A fix goes through the store, since it may edit a file other than the one with the marker.
editor.registerCommand(FIX_COMMAND, (_, fix: Fix, files: Files) => useWorkbench.getState().fix(fix, files));

languages.registerCodeActionProvider('*', {
  provideCodeActions(model, asked) {
    const { files, marked = [] } = drawn.get(model) ?? {};
    const actions = marked
      .filter(
        ({ range }) => range.startLineNumber <= asked.endLineNumber && asked.startLineNumber <= range.endLineNumber,
      )
      .flatMap(({ finding }) => finding.fixes ?? [])
      .map((fix) => ({
        title: fix.title,
        kind: 'quickfix',
        command: { id: FIX_COMMAND, title: fix.title, arguments: [fix, files] },
      }));
    return { actions, dispose: () => undefined };
  },
});
