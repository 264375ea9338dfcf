import type { ReactElement } from 'react';
import { EnvironmentButton } from './environment/EnvironmentButton.tsx';

export function Header(): ReactElement {
  return (
    <header className="flex h-12 shrink-0 items-center gap-3 px-3">
      <h1 className="font-semibold">whyenv</h1>
      <EnvironmentButton />
    </header>
  );
}
