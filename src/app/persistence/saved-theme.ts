import { useTheme } from '../state/theme.ts';

const KEY = 'whyenv:theme';

/** Applies the theme that the reader last chose, and saves each later choice. */
export function keepTheme(): void {
  try {
    const saved = localStorage.getItem(KEY);
    if (saved === 'light' || saved === 'dark') useTheme.getState().setTheme(saved);
  } catch {
    // Storage is blocked, so a choice lasts as long as the page.
    return;
  }
  useTheme.subscribe((now, before) => {
    if (now.theme !== before.theme) localStorage.setItem(KEY, now.theme);
  });
}
