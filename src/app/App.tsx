import { lazy, type ReactElement } from 'react';
import { Header } from './Header.tsx';
import { Notices } from './navigation/Notices.tsx';
import { useVisit } from './navigation/visit.ts';
import { openIfScenario } from './sharing/scenario-file.ts';
import { Deferred } from './ui/Deferred.tsx';
import { Workbench } from './workbench/Workbench.tsx';

const Gallery = lazy(() => import('./lessons/Gallery.tsx'));
const LessonPage = lazy(() => import('./lessons/LessonPage.tsx'));

function Page(): ReactElement | null {
  const { visit, gallery } = useVisit();
  if (gallery) return <Gallery />;
  if (visit?.lesson) return <LessonPage key={visit.id} visitId={visit.id} lesson={visit.lesson} />;
  return visit ? <Workbench openSaved={openIfScenario} /> : null;
}

export function App(): ReactElement {
  // A page that failed to load must not keep the next from showing.
  const page = useVisit(({ gallery, visit }) => (gallery ? 'gallery' : visit?.lesson && 'lesson'));
  return (
    <div className="flex h-dvh flex-col">
      <Header />
      <Notices />
      <Deferred key={page}>
        <Page />
      </Deferred>
    </div>
  );
}
