import { create } from 'zustand';

export type Theme = 'system' | 'light' | 'dark';

interface ThemeState {
  readonly theme: Theme;
  /** Whether the page is dark now, by choice or by the system's preference. */
  readonly dark: boolean;
  setTheme(theme: Theme): void;
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

export const useTheme = create<ThemeState>((set) => ({
  theme: 'system',
  dark: prefersDark.matches,
  setTheme(theme) {
    if (theme === 'system') delete document.documentElement.dataset.theme;
    else document.documentElement.dataset.theme = theme;
    set({ theme, dark: theme === 'system' ? prefersDark.matches : theme === 'dark' });
  },
}));

prefersDark.addEventListener('change', () => {
  const { theme, setTheme } = useTheme.getState();
  setTheme(theme);
});
