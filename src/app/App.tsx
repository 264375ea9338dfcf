import type { ReactElement } from 'react';
import { Header } from './Header.tsx';
import { Workbench } from './workbench/Workbench.tsx';

export function App(): ReactElement {
  return (
    <div className="flex h-dvh flex-col">
      <Header />
      <Workbench />
    </div>
  );
}
