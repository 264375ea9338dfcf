import type { Keep } from '../navigation/visit.ts';

const NAME = 'whyenv:keep';

/** What outlasts the tab unless the reader says otherwise. Only "nothing" is remembered from one scenario to the next. */
export function usualKeep(): Keep {
  try {
    return localStorage.getItem(NAME) === 'nothing' ? 'nothing' : 'without-secrets';
  } catch {
    return 'without-secrets';
  }
}

export function rememberKeep(keep: Keep): void {
  try {
    if (keep === 'nothing') localStorage.setItem(NAME, keep);
    else if (keep === 'without-secrets') localStorage.removeItem(NAME);
  } catch {
    // Storage is blocked, so nothing is kept in any case.
  }
}
