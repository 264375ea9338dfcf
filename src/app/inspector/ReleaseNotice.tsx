import { PackageOpen } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { CopyButton } from '../ui/CopyButton.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import type { ValuesTable } from '../worker/protocol.ts';

interface Props extends Pick<ValuesTable, 'release'> {
  /** Leaves out the command, to make room for what a search finds. */
  readonly isBrief: boolean;
}

/** Says that the rows beneath are a release's values and no container's variables, and how to get those. */
export default function ReleaseNotice({ release, isBrief }: Props): ReactElement {
  const { chart, version, source, pull } = release;
  const named = [chart, source?.version ?? version].filter(Boolean).join(' ');
  return (
    <section aria-label="Not rendered" className="flex gap-2 border-b bg-unknown-soft/50 px-3 py-2">
      <PackageOpen aria-hidden size={14} className="mt-0.75 shrink-0 text-unknown" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p>
          <span className="font-semibold">
            Not rendered: the chart {named} {source ? 'fails to render' : 'is not among the files'}.
          </span>{' '}
          These are the values that it is given. Its templates decide which of them become variables.{' '}
          <PlaceLink at={release} quiet />
        </p>
        {pull && (!source || source.isStandIn) && !isBrief && (
          <>
            <div className="mt-1.5 flex items-start gap-2 rounded-md border bg-surface py-1 pr-1 pl-2">
              <code className="min-w-0 flex-1 py-1 text-xs">
                {/* A line would otherwise break between a flag and its dashes. */}
                {pull.command.split(' ').map((word, index) => (
                  <Fragment key={index}>
                    <span className="inline-block max-w-full align-top">{word}</span>{' '}
                  </Fragment>
                ))}
              </code>
              <CopyButton small variant="ghost" aria-label="Copy the helm pull command" text={pull.command} />
            </div>
            <p className="mt-1 text-xs text-muted">
              Run it and drop the chart here, or fetch every chart with <code>whyenv open --pull .</code>
            </p>
          </>
        )}
      </div>
    </section>
  );
}
