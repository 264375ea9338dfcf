import { Search } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';

interface Props extends ComponentProps<'input'> {
  /** The accessible name, and the placeholder. */
  readonly label: string;
  readonly onSearch: (text: string) => void;
}

export function SearchBox({ label, onSearch, className = '', ...input }: Props): ReactElement {
  return (
    <div className={`relative flex min-w-0 items-center ${className}`}>
      <Search aria-hidden size={14} className="pointer-events-none absolute left-2.5 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={`${label}…`}
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        className="field w-full pl-8 text-ellipsis"
        onChange={(event) => onSearch(event.target.value)}
        {...input}
      />
    </div>
  );
}
