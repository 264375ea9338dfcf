import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';

const VARIANTS = {
  primary: 'bg-accent text-on-accent enabled:hover:opacity-90',
  secondary: 'border border-line-strong bg-raised text-ink enabled:hover:bg-hover',
  ghost: 'text-muted enabled:hover:bg-hover enabled:hover:text-ink aria-expanded:bg-hover',
} as const;

export interface ButtonProps extends ComponentProps<'button'> {
  readonly variant?: keyof typeof VARIANTS;
  readonly small?: boolean;
  /** A button with an icon and no children needs an `aria-label`, which is also its tooltip. */
  readonly icon?: LucideIcon;
}

export function Button({
  variant = 'secondary',
  small = false,
  icon: Icon,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactElement {
  const size = small ? 'h-6 min-w-6 text-xs' : 'h-8 min-w-8 text-sm';
  const padding = children === undefined ? '' : small ? 'px-2' : 'px-2.5';
  return (
    <button
      type="button"
      title={children === undefined ? rest['aria-label'] : undefined}
      className={`inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-sans font-medium whitespace-nowrap disabled:opacity-50 aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent ${VARIANTS[variant]} ${size} ${padding} ${className}`}
      {...rest}
    >
      {Icon && <Icon aria-hidden size={small ? 13 : 15} className="shrink-0" />}
      {children}
    </button>
  );
}
