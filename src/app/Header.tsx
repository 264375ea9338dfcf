import { ArrowLeft, GraduationCap, Moon, Sun } from 'lucide-react';
import type { ReactElement } from 'react';
import { CompareButton } from './compare/CompareButton.tsx';
import { EnvironmentButton } from './environment/EnvironmentButton.tsx';
import { GALLERY } from './navigation/address.ts';
import { goTo } from './navigation/navigate.ts';
import { useVisit } from './navigation/visit.ts';
import { SaveStatus } from './persistence/SaveStatus.tsx';
import { WorkMenu } from './persistence/WorkMenu.tsx';
import { ExportButton } from './sharing/ExportButton.tsx';
import { ShareButton } from './sharing/ShareButton.tsx';
import { useTheme } from './state/theme.ts';
import { Button } from './ui/Button.tsx';
import { Menu } from './ui/Menu.tsx';

const THEMES = [
  ['system', 'As the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

function ThemeMenu(): ReactElement {
  const { theme, dark, setTheme } = useTheme();
  const items = THEMES.map(([id, label]) => ({ label, checked: id === theme, onSelect: () => setTheme(id) }));
  return <Menu variant="ghost" icon={dark ? Moon : Sun} aria-label="Theme" items={items} />;
}

export function Header(): ReactElement {
  const gallery = useVisit((state) => state.gallery);
  return (
    <header className="flex min-h-12 shrink-0 items-center gap-0.5 border-b px-2 sm:gap-1 sm:px-3">
      <h1 className="mr-1 flex shrink-0 items-center gap-2 text-base font-semibold tracking-tight sm:mr-3">
        <img src="./favicon.svg" alt="" className="size-6" />
        <span className="max-sm:sr-only">whyenv</span>
      </h1>
      <WorkMenu />
      {gallery ? (
        <Button variant="ghost" icon={ArrowLeft} className="ml-auto" onClick={() => goTo('')}>
          Go to my work
        </Button>
      ) : (
        <>
          <Button
            variant="ghost"
            icon={GraduationCap}
            title="Lessons"
            className="max-lg:px-0"
            onClick={() => goTo(GALLERY)}
          >
            <span className="max-lg:sr-only">Lessons</span>
          </Button>
          <EnvironmentButton />
          <span className="flex-1" />
          <SaveStatus />
          <CompareButton />
          <ExportButton />
        </>
      )}
      <ThemeMenu />
      {!gallery && <ShareButton />}
    </header>
  );
}
