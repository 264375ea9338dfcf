import { Check, Copy, TriangleAlert } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { Button, type ButtonProps } from './Button.tsx';

const OUTCOMES = {
  copied: { icon: Check, words: 'Copied' },
  failed: { icon: TriangleAlert, words: 'Could not copy' },
} as const;

interface Props extends ButtonProps {
  /** The text, or a function that makes it when the button is pressed. */
  readonly text: string | (() => string | Promise<string>);
}

export function CopyButton({ text, children, ...button }: Props): ReactElement {
  const [outcome, setOutcome] = useState<keyof typeof OUTCOMES>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function handleClick(): Promise<void> {
    try {
      await navigator.clipboard.writeText(typeof text === 'string' ? text : await text());
      setOutcome('copied');
    } catch {
      setOutcome('failed');
    }
  }

  const shown = outcome && OUTCOMES[outcome];
  return (
    <>
      <Button icon={shown?.icon ?? Copy} {...button} onClick={handleClick}>
        {shown && (children !== undefined || outcome === 'failed') ? shown.words : children}
      </Button>
      <span aria-live="polite" className="sr-only">
        {shown?.words}
      </span>
    </>
  );
}
