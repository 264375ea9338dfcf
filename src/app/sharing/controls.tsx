import { type ReactElement, type ReactNode, useId } from 'react';
import { SeverityIcon } from '../ui/SeverityIcon.tsx';

interface SegmentsProps<Id> {
  readonly label: string;
  readonly options: readonly { readonly id: Id; readonly title: string }[];
  readonly chosen: Id;
  readonly onChoose: (id: Id) => void;
}

/** A row of radio buttons, drawn as one control. */
export function Segments<Id extends string>({ label, options, chosen, onChoose }: SegmentsProps<Id>): ReactElement {
  const group = useId();
  return (
    <div role="radiogroup" aria-label={label} className="flex rounded-lg bg-hover p-0.5">
      {options.map(({ id, title }) => (
        <label
          key={id}
          className="relative flex h-7 flex-1 items-center justify-center rounded-md px-2 font-medium text-muted outline-accent hover:text-ink has-checked:bg-surface has-checked:text-ink has-checked:shadow-sm has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={group}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
            checked={id === chosen}
            onChange={() => onChoose(id)}
          />
          {title}
        </label>
      ))}
    </div>
  );
}

interface OptionProps {
  readonly label: string;
  readonly detail: string;
  readonly checked: boolean;
  readonly disabled?: boolean;
  readonly onChange: (checked: boolean) => void;
}

export function Option({ label, detail, onChange, ...input }: OptionProps): ReactElement {
  const id = useId();
  return (
    <div className="grid grid-cols-[auto_1fr] items-center gap-x-2">
      <input
        id={id}
        type="checkbox"
        aria-describedby={`${id}detail`}
        className="size-4"
        {...input}
        onChange={(event) => onChange(event.target.checked)}
      />
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <p id={`${id}detail`} className="col-start-2 text-xs text-muted">
        {detail}
      </p>
    </div>
  );
}

export function Warning({ children }: { children: ReactNode }): ReactElement {
  return (
    <div role="alert" className="flex gap-2 rounded-md bg-warn-soft px-2.5 py-2">
      <SeverityIcon severity="warning" />
      <p className="min-w-0 wrap-anywhere">{children}</p>
    </div>
  );
}

/** Text to copy. Where it wraps, it is one piece such as a link, and focus selects it whole. */
export function Output({
  label,
  text,
  rows,
  wrap = false,
}: {
  label: string;
  text: string;
  rows: number;
  wrap?: boolean;
}): ReactElement {
  return (
    <textarea
      readOnly
      aria-label={label}
      rows={rows}
      wrap={wrap ? 'soft' : 'off'}
      value={text}
      className="field block w-full resize-none bg-sunken py-0.5 font-mono text-xs/5 break-all"
      onFocus={(event) => wrap && event.target.select()}
    />
  );
}
