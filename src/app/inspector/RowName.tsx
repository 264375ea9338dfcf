import type { ReactElement } from 'react';
import { Breakable } from '../ui/Breakable.tsx';
import { ValueText } from '../ui/ValueText.tsx';

/** Any other name may have characters that need drawing. */
const PLAIN_NAME = /^[\w./\\[\]-]{1,200}$/;

/** A variable's name, or the path of a key of values, in which the `variable` that it may set stands out. */
export function RowName({ name, variable }: { name: string; variable?: string }): ReactElement {
  if (!PLAIN_NAME.test(name)) return <ValueText value={name} most={200} />;
  const at = variable ? name.lastIndexOf(variable) : -1;
  if (!variable || at < 0) return <Breakable text={name} />;
  return (
    <span className="text-xs font-normal text-muted">
      <Breakable text={name.slice(0, at)} />
      <span className="inline-block max-w-full align-top text-sm font-semibold text-ink">
        <Breakable text={variable} />
      </span>
      <Breakable text={name.slice(at + variable.length)} />
    </span>
  );
}
