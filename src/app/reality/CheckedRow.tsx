import type { ReactElement, ReactNode } from 'react';
import type { Cause, Verdict } from '../../engine/query/check-env.ts';
import type { Settings } from '../../engine/scenario.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { ValueText } from '../ui/ValueText.tsx';
import type { CheckLine } from './tasks.ts';

export const VERDICTS: Readonly<Record<Verdict, { readonly counted: string; readonly colours: string }>> = {
  differs: { counted: 'different', colours: 'bg-danger-soft text-danger' },
  missing: { counted: 'missing', colours: 'bg-warn-soft text-warn' },
  unexplained: { counted: 'unexplained', colours: 'bg-unknown-soft text-unknown' },
  matches: { counted: 'matching', colours: 'bg-win-soft text-win' },
};

function adopt(laid: NonNullable<Cause['settings']>): void {
  const { scenario, change } = useWorkbench.getState();
  const entries = Object.entries({ ...scenario.settings, ...laid }).filter(([, value]) => value !== null);
  change('Changed the environment', { ...scenario, settings: Object.fromEntries(entries) as Settings });
}

function Box({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <div className={`min-w-0 rounded-md border px-2 py-1 ${children ? 'bg-sunken' : 'border-dashed'}`}>
      <dt className="text-xs text-muted">{title}</dt>
      <dd>{children || <span className="text-muted italic">not set</span>}</dd>
    </div>
  );
}

function CauseItem({ cause, isPlaced }: { cause: Cause; isPlaced: boolean }): ReactElement {
  const { text, settings } = cause;
  return (
    <li className={settings ? 'font-medium text-ink' : ''}>
      {text} {isPlaced && <PlaceLink at={cause} />}
      {settings && (
        <Button small className="ml-1" onClick={() => adopt(settings)}>
          Use this setting
        </Button>
      )}
    </li>
  );
}

export function CheckedRow({ line }: { line: CheckLine }): ReactElement {
  const { name, verdict, expected, observed, secret, routine, causes } = line;
  const inPod = observed !== undefined && <ValueText value={observed} secret={secret} most={600} />;
  return (
    <article
      aria-label={name}
      className="grid gap-x-3 gap-y-1.5 border-b px-3 py-2 wrap-anywhere @2xl:grid-cols-[minmax(0,3fr)_minmax(0,8fr)]"
    >
      <div className="flex flex-wrap content-start items-center gap-x-2 gap-y-1">
        <span className="font-mono font-semibold">{name}</span>
        <span className={`chip ${VERDICTS[verdict].colours}`}>{verdict}</span>
      </div>
      <div className="grid min-w-0 content-start gap-1.5">
        {!routine ? (
          <dl className="grid grid-cols-2 gap-3">
            <Box title="The files give">
              {expected && (
                <>
                  <ValueText
                    value={expected.value}
                    secret={expected.secret}
                    fill={false}
                    most={600}
                    className="block"
                  />
                  <PlaceLink at={expected.at} />
                </>
              )}
            </Box>
            <Box title="The pod has">{inPod}</Box>
          </dl>
        ) : (
          inPod
        )}
        {causes.length > 0 && (
          <ul aria-label="Likely causes" className="list-disc space-y-0.5 pl-4 text-muted marker:text-line-strong">
            {causes.map((cause) => (
              <CauseItem
                key={cause.text}
                cause={cause}
                isPlaced={cause.file !== expected?.at?.file || cause.line !== expected?.at?.line}
              />
            ))}
          </ul>
        )}
      </div>
    </article>
  );
}
