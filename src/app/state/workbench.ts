import { create } from 'zustand';
import { applyFix, applyFixToArgs } from '../../engine/fixes/apply-fix.ts';
import type { Fix } from '../../engine/model/finding.ts';
import { HELM_ARGS } from '../../engine/model/helm-summary.ts';
import { type Origin, placeOf } from '../../engine/model/origin.ts';
import type { Files, Scenario, Settings, View } from '../../engine/scenario.ts';
import { noteFix } from '../workbench/example.ts';
import { NO_FILES, sameFiles } from './files.ts';
import { hasOtherFiles } from './replaced.ts';

/** A change that was not typed, and so has no place in the editor's own history: a fix, a removal, a drop. */
export interface Change {
  readonly title: string;
  readonly before: Scenario;
  readonly after: Scenario;
  readonly spareBefore: Files;
}

export interface WorkbenchState {
  readonly scenario: Scenario;
  /** The text files of an opened folder that no build reads. They stay out of links, exports and lasting storage. */
  readonly spare: Files;
  /** Counts the calls of `load`, so that what belongs to one scenario can be dropped with it. */
  readonly loads: number;
  /** Whether files or settings have changed since `load`. */
  readonly edited: boolean;
  /** Whether secret values are shown. */
  readonly revealed: boolean;
  /** What a real pod of the chosen container had for each unknown part, by its label. */
  readonly filledUnknowns: ReadonlyMap<string, string>;
  /** The text that the editor was last asked to select. Each request is a new object. */
  readonly shownOrigin?: Origin & { readonly quiet?: boolean };
  /** The same, for a piece of `helmArgs`, until the panel of values has shown it. */
  readonly shownArgument?: Origin;
  /** Where the editor's cursor was last put. It `jumped` where it was not the reader who moved it. */
  readonly cursor?: {
    readonly file: string;
    readonly line: number;
    readonly column: number;
    readonly jumped?: boolean;
  };
  /** Oldest first. */
  readonly changes: readonly Change[];

  load(scenario: Scenario, spare?: Files): void;
  setFile(path: string, text: string): void;
  /** Adds files, over any of the same path, and opens the first. */
  addFiles(files: Files): void;
  /** Moves spare files into the scenario. */
  takeSpare(paths: readonly string[]): void;
  renameFile(from: string, to: string): void;
  removeFile(path: string): void;
  /** Merges into the settings. An undefined value takes a setting away. */
  setSettings(settings: Settings): void;
  /** Merges into the view. An undefined value takes a field away. */
  setView(view: View): void;
  setRevealed(revealed: boolean): void;
  setFilledUnknowns(filled: ReadonlyMap<string, string>): void;
  /** Opens a file and selects a range in it. Where `quiet`, it only scrolls there and the focus stays. */
  showOrigin(located: Partial<Origin>, quiet?: boolean): void;
  /** Replaces the scenario in a way that `undo` takes back. */
  change(title: string, after: Scenario, spare?: Files): void;
  /** Applies a fix that was made from `files`. Does nothing if they have changed, since it would garble newer text. */
  fix(fix: Fix, files: Files): void;
  undo(): void;
}

const NONE_FILLED: ReadonlyMap<string, string> = new Map();
const MOST_CHANGES = 20;

const merged = <T extends object>(base: T | undefined, patch: T): T =>
  Object.fromEntries(Object.entries({ ...base, ...patch }).filter(([, value]) => value !== undefined)) as T;

/** The latest change, unless later typing would be lost by taking it back. */
export function undoable({ changes, scenario }: WorkbenchState): Change | undefined {
  const last = changes.at(-1);
  return last && sameFiles(last.after.files, scenario.files) ? last : undefined;
}

export const useWorkbench = create<WorkbenchState>((set, get) => {
  /** Such a fix leaves the files as they are, so they cannot tell that it was made. */
  const madeInFlags = new WeakSet<Fix>();
  const edit = (patch: Partial<Scenario>): void => set({ scenario: { ...get().scenario, ...patch }, edited: true });
  return {
    scenario: { files: {} },
    spare: NO_FILES,
    loads: 0,
    edited: false,
    revealed: false,
    filledUnknowns: NONE_FILLED,
    changes: [],

    load: (scenario, spare = NO_FILES) =>
      set({
        scenario,
        spare,
        loads: get().loads + 1,
        edited: false,
        revealed: false,
        filledUnknowns: NONE_FILLED,
        shownOrigin: undefined,
        shownArgument: undefined,
        cursor: undefined,
        changes: [],
      }),
    setFile: (path, text) => edit({ files: { ...get().scenario.files, [path]: text } }),
    addFiles(added) {
      const { files, view } = get().scenario;
      edit({ files: { ...files, ...added }, view: merged(view, { file: Object.keys(added)[0] }) });
    },
    takeSpare(paths) {
      const { scenario, spare, changes } = get();
      const wanted = new Set(paths);
      const taken = Object.entries(spare).filter(([path]) => wanted.has(path) && !Object.hasOwn(scenario.files, path));
      if (taken.length === 0) return;
      const after = { ...scenario, files: { ...scenario.files, ...Object.fromEntries(taken) } };
      const last = undoable(get());
      set({
        scenario: after,
        spare: Object.fromEntries(Object.entries(spare).filter(([path]) => !wanted.has(path))),
        // Undoing the change that called for these files puts them back.
        changes: last ? changes.with(-1, { ...last, after: { ...last.after, files: after.files } }) : changes,
      });
    },
    renameFile(from, to) {
      const { files, view, settings } = get().scenario;
      const renamed = (path: string): string => (path === from ? to : path);
      const images = Object.entries(settings?.images ?? {}).map(([image, path]) => [image, renamed(path)]);
      edit({
        files: Object.fromEntries(Object.entries(files).map(([path, text]) => [renamed(path), text])),
        view: merged(view, { file: to }),
        ...(images.length > 0 ? { settings: { ...settings, images: Object.fromEntries(images) } } : {}),
      });
    },
    removeFile(path) {
      const { scenario, change } = get();
      const files = Object.fromEntries(Object.entries(scenario.files).filter(([other]) => other !== path));
      change(`Removed ${path}`, { ...scenario, files });
    },
    setSettings: (settings) => edit({ settings: merged(get().scenario.settings, settings) }),
    setView: (view) => set({ scenario: { ...get().scenario, view: merged(get().scenario.view, view) } }),
    setRevealed: (revealed) => set({ revealed }),
    setFilledUnknowns: (filledUnknowns) => set({ filledUnknowns }),
    showOrigin(located, quiet) {
      const shownOrigin = placeOf(located);
      const { scenario } = get();
      if (shownOrigin?.file === HELM_ARGS && !quiet) return set({ shownArgument: shownOrigin });
      if (!shownOrigin || !Object.hasOwn(scenario.files, shownOrigin.file)) return;
      set({
        shownOrigin: { ...shownOrigin, quiet },
        scenario: { ...scenario, view: { ...scenario.view, file: shownOrigin.file } },
      });
    },
    change(title, after, spare = get().spare) {
      const { scenario: before, spare: spareBefore, changes } = get();
      const change = { title, before, after, spareBefore };
      set({ scenario: after, spare, edited: true, changes: [...changes, change].slice(-MOST_CHANGES) });
    },
    fix(fix, files) {
      const { scenario, change } = get();
      if (!sameFiles(files, scenario.files) || madeInFlags.has(fix)) return;
      const fixed = applyFix(scenario.files, fix);
      noteFix(scenario.files, fixed);
      const helmArgs = scenario.settings?.helmArgs && applyFixToArgs(scenario.settings.helmArgs, fix);
      const flags = helmArgs !== scenario.settings?.helmArgs && { settings: { ...scenario.settings, helmArgs } };
      if (flags) madeInFlags.add(fix);
      change(`Fixed: ${fix.title}`, { ...scenario, files: fixed, ...flags });
    },
    undo() {
      const last = undoable(get());
      if (!last) return;
      const { before, after } = last;
      // Settings that the reader chose after a fix are no part of it.
      const scenario = before.settings === after.settings ? { ...before, settings: get().scenario.settings } : before;
      set({ scenario, spare: last.spareBefore, edited: true, changes: get().changes.slice(0, -1) });
    },
  };
});

// Reveal was asked for the files that were there, and does not carry over to others.
useWorkbench.subscribe(({ scenario: { files }, revealed, loads }, before) => {
  const isChanged = revealed && before.revealed && loads === before.loads && files !== before.scenario.files;
  if (isChanged && hasOtherFiles(before.scenario.files, files)) useWorkbench.setState({ revealed: false });
});
