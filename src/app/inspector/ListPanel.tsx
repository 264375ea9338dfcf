import type { ReactElement } from 'react';
import type { VarReference } from '../../engine/report.ts';
import { useWorkbench } from '../state/workbench.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { CaveatItem } from './Caveats.tsx';
import { FindingItem } from './FindingItem.tsx';
import { inspectorTasks } from './inspector-tasks.ts';
import { RevealButton } from './RevealButton.tsx';
import { SearchedList } from './SearchedList.tsx';

const FATES = {
  kustomize: { words: 'replaced by kustomize', colours: 'bg-win-soft text-win' },
  kubelet: { words: 'expanded by the kubelet', colours: 'bg-accent-soft text-accent' },
  literal: { words: 'left literal', colours: 'bg-warn-soft text-warn' },
} as const;
/** Characters of one manifest that are drawn. Copying gives all of it. */
const MOST_DRAWN = 30_000;

function Reference({ reference }: { reference: VarReference }): ReactElement {
  const { name, object, field, fate, reason, mend } = reference;
  return (
    <div className="border-b px-3 py-2 wrap-anywhere">
      <p className="flex flex-wrap items-baseline gap-x-2">
        <span className="font-mono font-semibold">$({name})</span>
        <span className={`chip ${FATES[fate].colours}`}>{FATES[fate].words}</span>
        <PlaceLink at={reference} />
      </p>
      <p className="mt-0.5">
        {object} <span className="font-mono text-xs text-muted">{field}</span>
      </p>
      <p className="text-muted">{reason}</p>
      {mend && (
        <div className="mt-1.5 flex items-start gap-2 rounded-md border bg-sunken p-2">
          <pre className="min-w-0 flex-1 text-xs whitespace-pre-wrap">{mend}</pre>
          <CopyButton small aria-label={`Copy the remedy for $(${name})`} text={mend} />
        </div>
      )}
    </div>
  );
}

function Manifests(): ReactElement {
  const revealed = useWorkbench((state) => state.revealed);
  const actions = (
    <>
      <RevealButton />
      <CopyButton text={() => inspectorTasks.allManifests(revealed)}>Copy all</CopyButton>
    </>
  );
  return (
    <SearchedList
      noun="manifests"
      estimate={400}
      input={revealed}
      actions={actions}
      ask={(query) => inspectorTasks.manifests({ ...query, revealed })}
    >
      {({ title, yaml }) => (
        <div className="border-b">
          <div className="flex items-center justify-between bg-sunken px-3 py-1 font-semibold wrap-anywhere">
            {title}
            <CopyButton small variant="ghost" aria-label={`Copy ${title}`} text={yaml} />
          </div>
          <pre className="px-3 py-2 text-xs/5 whitespace-pre-wrap wrap-anywhere">{yaml.slice(0, MOST_DRAWN)}</pre>
          {yaml.length > MOST_DRAWN && <p className="px-3 pb-2 text-muted">Copy it to get the rest.</p>}
        </div>
      )}
    </SearchedList>
  );
}

/** The inspector's tabs other than the table. */
export default function ListPanel({ tab }: { tab: 'findings' | 'caveats' | 'references' | 'manifests' }): ReactElement {
  if (tab === 'manifests') return <Manifests />;
  if (tab === 'caveats')
    return (
      <SearchedList key={tab} noun="caveats" estimate={52} ask={inspectorTasks.caveats}>
        {(caveat) => <CaveatItem caveat={caveat} />}
      </SearchedList>
    );
  return tab === 'findings' ? (
    <SearchedList key={tab} noun="findings" estimate={84} ask={inspectorTasks.findings}>
      {(finding) => <FindingItem finding={finding} />}
    </SearchedList>
  ) : (
    <SearchedList key={tab} noun="references" estimate={80} ask={inspectorTasks.references}>
      {(reference) => <Reference reference={reference} />}
    </SearchedList>
  );
}
