import { create } from 'zustand';

export interface Notice {
  readonly text: string;
  /** `busy` stays until its work ends, and `error` until it is dismissed. */
  readonly tone: 'busy' | 'error';
}

/** What the page has to say about opening and pasting. */
export const useNotice = create<{ readonly notice?: Notice }>(() => ({}));

export const notify = (notice: Notice | undefined): void => useNotice.setState({ notice });
