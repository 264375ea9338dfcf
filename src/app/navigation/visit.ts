import { create } from 'zustand';
import type { Files, Scenario } from '../../engine/scenario.ts';
import type { Lesson } from '../../lessons/index.ts';

/** What the browser holds once the tab is closed. Until then it holds everything. */
export type Keep = 'without-secrets' | 'everything' | 'nothing';

/** One scenario as this tab has it. Each entry of the browser's history names a visit, so Back finds its edits. */
export interface Visit {
  readonly id: string;
  /** The reader's own work is what the bare address opens. A link, a lesson or a scenario file never takes its place. */
  readonly origin: 'own' | 'link' | 'lesson' | 'file';
  readonly lesson?: Lesson;
  /** What the address gives. Absent for the reader's own work, but for the example. */
  readonly original?: Scenario;
  readonly keep: Keep;
}

/** A visit with its text. */
export interface Work {
  readonly visit: Visit;
  readonly scenario: Scenario;
  /** The text files of an opened folder that no build reads. */
  readonly spare: Files;
  /** Its first workloads, once a report has named any. */
  readonly title?: string;
}

interface VisitState {
  /** The visit whose scenario is in the workbench. */
  readonly visit?: Visit;
  readonly gallery: boolean;
  /** Why a link or a file was not opened. */
  readonly problem?: string;
}

export const useVisit = create<VisitState>(() => ({ gallery: false }));

export const newId = (): string => Date.now().toString(36) + Math.random().toString(36).slice(2, 10);

/** Whether two scenarios differ in nothing but the view. It goes by identity, so it is free. */
export const sameInput = (a: Scenario, b: Scenario | undefined): boolean =>
  a.files === b?.files && a.settings === b.settings;
