import { create } from 'zustand';

export interface Progress {
  /** The reader's prediction, or null where they went straight to the answer. */
  readonly guess?: string | null;
}

/** By visit, so that Back returns to a lesson as it was left. It lasts as long as the page. */
export const useProgress = create<Readonly<Record<string, Progress | undefined>>>(() => ({}));

export const advance = (visitId: string, step: Progress): void =>
  useProgress.setState((all) => ({ [visitId]: { ...all[visitId], ...step } }));
