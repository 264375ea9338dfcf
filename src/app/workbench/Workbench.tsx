import { ClipboardPaste, CodeXml, Table2 } from 'lucide-react';
import { lazy, type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { DropZone } from '../files/DropZone.tsx';
import { useIntake } from '../files/intake.ts';
import { pasteFromClipboard, usePagePaste } from '../files/paste.ts';
import { Inspector } from '../inspector/Inspector.tsx';
import { useRowRequests } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { Deferred } from '../ui/Deferred.tsx';
import { useMedia } from '../ui/use-media.ts';
import { Invitation, useInvited } from './Invitation.tsx';
import { SourcePane } from './SourcePane.tsx';
import { Split } from './Split.tsx';
import { Toast } from './Toast.tsx';

const ComparePanel = lazy(() => import('../compare/ComparePanel.tsx'));
const FolderDialog = lazy(() => import('../files/FolderDialog.tsx'));

function SideBySide({ results }: { results: ReactNode }): ReactElement {
  return (
    <div className="relative min-h-0 flex-1">
      <Split
        first={
          <>
            <SourcePane />
            <Invitation />
          </>
        }
        second={results}
      />
      <Toast />
    </div>
  );
}

/** On a narrow screen the source and the table take turns. Both stay mounted, so that each keeps its place. */
function InTurns({ results }: { results: ReactNode }): ReactElement {
  const [side, setSide] = useState<'source' | 'table'>('table');
  const [sourceSeen, setSourceSeen] = useState(false);
  const invited = useInvited();
  if (side === 'source' && !sourceSeen) setSourceSeen(true);
  useEffect(
    () =>
      useWorkbench.subscribe((now, before) => {
        if (now.loads !== before.loads || now.scenario.view?.compare !== before.scenario.view?.compare)
          setSide('table');
        else if (now.shownOrigin !== before.shownOrigin && !now.shownOrigin?.quiet) setSide('source');
      }),
    [],
  );
  useEffect(() => useRowRequests.subscribe(() => setSide('table')), []);
  const layer = (name: typeof side): string => `absolute inset-0 flex flex-col ${name === side ? '' : 'invisible'}`;
  return (
    <>
      <div className="relative min-h-0 flex-1">
        <div inert={side !== 'source'} className={layer('source')}>
          {sourceSeen && <SourcePane />}
        </div>
        <div inert={side !== 'table'} className={layer('table')}>
          {results}
        </div>
        <Toast />
      </div>
      <Invitation />
      <nav aria-label="Panes" className="grid auto-cols-fr grid-flow-col gap-2 border-t bg-sunken p-1.5">
        <Button variant="ghost" icon={CodeXml} aria-pressed={side === 'source'} onClick={() => setSide('source')}>
          Source
        </Button>
        <Button variant="ghost" icon={Table2} aria-pressed={side === 'table'} onClick={() => setSide('table')}>
          Table
        </Button>
        {!invited && (
          <Button variant="ghost" icon={ClipboardPaste} onClick={() => pasteFromClipboard(side === 'table')}>
            Paste
          </Button>
        )}
      </nav>
    </>
  );
}

interface Props {
  /** Drawn above the inspector. */
  readonly banner?: ReactNode;
  /** Offered the text of a JSON file that is opened alone. Returns true where it was a saved scenario. */
  readonly openSaved?: (text: string) => boolean | Promise<boolean>;
}

/** The source beside its report. It takes files and text that are dropped or pasted anywhere on the page. */
export function Workbench({ banner, openSaved }: Props): ReactElement {
  const wide = useMedia('(width >= 56rem)');
  const waiting = useIntake((state) => state.waiting);
  useEffect(() => useIntake.setState({ openSaved }), [openSaved]);
  const isComparing = useWorkbench((state) => state.scenario.view?.compare !== undefined);
  usePagePaste();
  const results = (
    <>
      {banner}
      <div className="min-h-0 flex-1">
        {isComparing ? (
          <Deferred>
            <ComparePanel />
          </Deferred>
        ) : (
          <Inspector />
        )}
      </div>
    </>
  );
  return (
    <main className="relative flex min-h-0 flex-1 flex-col">
      {wide ? <SideBySide results={results} /> : <InTurns results={results} />}
      <DropZone />
      {waiting && (
        <Deferred>
          <FolderDialog opened={waiting} />
        </Deferred>
      )}
    </main>
  );
}
