import { type ReactElement, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { startNavigation } from './navigation/navigate.ts';
import { storeSiteForOffline } from './offline/register.ts';
import { guardUnsavedWork } from './persistence/autosave.ts';
import { keepTheme } from './persistence/saved-theme.ts';
import './styles.css';

function render(page: ReactElement): void {
  createRoot(document.getElementById('root') as HTMLElement).render(<StrictMode>{page}</StrictMode>);
}

// An embed starts none of what reads or writes the visitor's storage.
if (new URLSearchParams(location.search).has('embed')) {
  void import('./embed/Embed.tsx').then(({ Embed, startEmbed }) => {
    startEmbed();
    render(<Embed />);
  });
} else {
  keepTheme();
  guardUnsavedWork();
  startNavigation();
  storeSiteForOffline();
  render(<App />);
}
