import { type ReactElement, useId } from 'react';
import { counted } from '../../engine/model/prose.ts';
import type { SecretItem } from '../../scenario/redaction/items.ts';

interface RowProps {
  readonly item: SecretItem;
  readonly isHidden: boolean;
  readonly onChange: (isHidden: boolean) => void;
}

function ItemRow({ item, isHidden, onChange }: RowProps): ReactElement {
  const { file, line, places, name, reason, excerpt, isFixed } = item;
  const id = useId();
  return (
    <li className="flex items-center gap-3 py-1.5">
      <div className="min-w-0 flex-1">
        <p className="truncate font-mono text-xs/5" title={name}>
          {name ?? `${file}:${line}`}
          {excerpt && <span className="ml-2 text-muted">{excerpt}</span>}
        </p>
        <p id={id} className="text-xs text-muted wrap-anywhere">
          {name !== undefined && `${file}:${line} · `}
          {reason}
          {places > 1 && ` · ${counted(places, 'line')}`}
        </p>
      </div>
      {isFixed ? (
        <span className="text-xs text-muted">In a template</span>
      ) : (
        <label className="flex shrink-0 cursor-pointer items-center gap-2 text-xs text-muted">
          <span aria-hidden>{isHidden ? 'Hidden' : 'Shared'}</span>
          <input
            type="checkbox"
            role="switch"
            aria-checked={isHidden}
            aria-label={`Hide ${name ?? `${file}:${line}`}`}
            aria-describedby={id}
            checked={isHidden}
            onChange={(event) => onChange(event.target.checked)}
            className="relative h-5 w-8 cursor-pointer appearance-none rounded-full bg-muted before:absolute before:top-0.5 before:left-0.5 before:size-4 before:rounded-full before:bg-surface before:transition-transform checked:bg-accent checked:before:translate-x-3 forced-colors:appearance-auto"
          />
        </label>
      )}
    </li>
  );
}

interface Props {
  readonly title: string;
  readonly items: readonly SecretItem[];
  /** How many there are, of which `items` are the first. */
  readonly total: number;
  /** What the reader has switched, by an item's id: true to hide it. */
  readonly switched: ReadonlyMap<string, boolean>;
  readonly onSwitch: (id: string, isHidden: boolean) => void;
}

/** Values with a switch each. One stays in its list when it is switched, so that nothing moves under the pointer. */
export function SecretList({ title, items, total, switched, onSwitch }: Props): ReactElement | null {
  if (total === 0) return null;
  return (
    <section aria-label={title}>
      <h4 className="text-xs font-medium text-muted">
        {title} ({total.toLocaleString('en-US')})
      </h4>
      <ul className="mt-1 max-h-56 divide-y overflow-y-auto rounded-md border px-2.5">
        {items.map((item) => (
          <ItemRow
            key={item.id}
            item={item}
            isHidden={switched.get(item.id) ?? item.hidden}
            onChange={(isHidden) => onSwitch(item.id, isHidden)}
          />
        ))}
        {total > items.length && (
          <li className="py-1.5 text-xs text-muted">and {counted(total - items.length, 'more value')}</li>
        )}
      </ul>
    </section>
  );
}
