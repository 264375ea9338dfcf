import { type Theme, useTheme } from '../state/theme.ts';

const isTheme = (value: unknown): value is Theme => value === 'system' || value === 'light' || value === 'dark';

/** The host may be on any origin, so it is told nothing but a height. */
function reportHeight(): void {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  if (height > 0) parent.postMessage({ type: 'whyenv:height', height }, '*');
}

/** Takes the theme from the address or the host, and keeps the host told of the height that the embed needs. */
export function connectToHost(): void {
  const applyTheme = (theme: unknown): void => {
    if (isTheme(theme)) useTheme.getState().setTheme(theme);
  };
  applyTheme(new URLSearchParams(location.search).get('theme'));
  new ResizeObserver(reportHeight).observe(document.body);
  addEventListener('message', ({ source, data }) => {
    if (source !== parent) return;
    if (data?.type === 'whyenv:theme') applyTheme(data.theme);
    if (data?.type === 'whyenv:measure') reportHeight();
  });
}
