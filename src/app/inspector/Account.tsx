import { Check, Minus, X } from 'lucide-react';
import { lazy, type ReactElement } from 'react';
import type { Caveat } from '../../engine/model/caveat.ts';
import { counted, listed } from '../../engine/model/prose.ts';
import type { Candidate, Layer } from '../../engine/report.ts';
import { Prose } from '../lessons/Prose.tsx';
import { Deferred } from '../ui/Deferred.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { isSameLine } from '../ui/places.ts';
import { ValueText } from '../ui/ValueText.tsx';
import { LayerMarks } from './LayerMarks.tsx';
import { Steps } from './Steps.tsx';

const Trail = lazy(() => import('./Trail.tsx'));

const MOST_CANDIDATES = 100;

export function FateMark({ fate }: Pick<Candidate, 'fate'>): ReactElement {
  const Mark = fate === 'wins' ? Check : fate === 'shadowed' ? X : Minus;
  return (
    <span
      className={`grid size-5 shrink-0 place-items-center rounded-full ${fate === 'wins' ? 'bg-win text-surface' : 'border border-line-strong text-muted'}`}
    >
      <Mark aria-hidden size={12} strokeWidth={3} />
    </span>
  );
}

interface EntryProps {
  readonly name: string;
  readonly candidate: Candidate;
  readonly layers: readonly Layer[];
  readonly above?: Candidate;
}

function Entry({ name, candidate, layers, above }: EntryProps): ReactElement {
  const { fate, source, value, secret, masked, reason, via, cause, written, steps, file, line, layerId, holder } =
    candidate;
  const inEntry = via?.file === file && Math.abs((via?.line ?? 0) - (line ?? 0)) <= 1;
  const wins = fate === 'wins';
  const hasTrail = wins && (candidate.template ?? candidate.inputs) !== undefined;
  const layer = layers.find(({ id }) => id === layerId);
  // The kubelet's own layers go without saying, and the folder of a patch is in its path.
  const isNamed = layer && layer.id !== layer.layer && !`envFrom ${source} ${file}`.includes(layer.title);
  return (
    <li className="group/entry relative flex gap-2.5 pb-3 last:pb-0">
      <span className="absolute top-5 bottom-0 left-[9.5px] border-l border-line-strong group-last/entry:hidden" />
      <FateMark fate={fate} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="flex flex-wrap items-baseline gap-x-2">
          <span className={`font-semibold first-letter:uppercase ${wins ? 'text-win' : 'text-muted'}`}>{fate}</span>
          {isNamed && <span className="font-medium">{layer.title} ·</span>}
          <span className="font-medium">{source}</span>
          {fate !== 'skipped' && (
            <ValueText value={value} secret={secret} masked={masked} most={5000} className={wins ? '' : 'struck'} />
          )}
          <PlaceLink at={candidate} />
        </p>
        <p className="text-muted">
          {!above?.reason.includes(reason) && reason}{' '}
          {!inEntry && !(hasTrail && (holder || via?.file === candidate.template?.file)) && (
            <PlaceLink lead="via" at={via} quiet />
          )}{' '}
          {!isSameLine(cause, candidate) && !isSameLine(cause, above) && (
            <PlaceLink lead="because of" at={cause} quiet />
          )}
        </p>
        <Deferred>{hasTrail && <Trail name={name} winner={candidate} />}</Deferred>
        {written !== undefined && steps && steps.length > 0 && (
          <Steps written={written} steps={steps} secret={secret} />
        )}
      </div>
      <span className="flex max-w-[calc(var(--marks)-0.75rem)] shrink-0 @max-[40rem]:hidden">
        <LayerMarks layers={layers} fateIn={(id) => (id === layerId ? (wins ? 'wins' : 'loses') : undefined)} />
      </span>
    </li>
  );
}

interface Props {
  readonly name: string;
  /** Strongest first. */
  readonly candidates: readonly Candidate[];
  readonly layers: readonly Layer[];
  readonly caveats: readonly Caveat[];
  readonly mayBeOverriddenBy?: readonly string[];
}

/** Why a variable has its value, or has none: each candidate and its fate. */
export function Account({ name, candidates, layers, caveats, mayBeOverriddenBy = [] }: Props): ReactElement {
  return (
    <>
      {mayBeOverriddenBy.length > 0 && (
        <p className="mb-2 text-unknown">
          This is not certain: it depends on {listed(mayBeOverriddenBy)}, whose content is not known.
        </p>
      )}
      {caveats.map((caveat, index) => (
        <p key={index} className="mb-2 wrap-anywhere text-unknown">
          <Prose text={caveat.message} /> <PlaceLink at={caveat} quiet />
        </p>
      ))}
      <ol aria-label={`Candidates for ${name}`}>
        {candidates.slice(0, MOST_CANDIDATES).map((candidate, index) => (
          <Entry key={index} name={name} candidate={candidate} layers={layers} above={candidates[index - 1]} />
        ))}
      </ol>
      {candidates.length > MOST_CANDIDATES && (
        <p className="mt-2 text-muted">… and {counted(candidates.length - MOST_CANDIDATES, 'weaker candidate')}.</p>
      )}
    </>
  );
}
