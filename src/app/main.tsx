import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { useWorkbench } from './state/store.ts';
import './styles.css';
import { EXAMPLE } from './workbench/example.ts';

useWorkbench.getState().load(EXAMPLE);

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
