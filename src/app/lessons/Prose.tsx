import type { ReactNode } from 'react';

/** A lesson's sentence, in which text between backticks is code. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split('`').map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <code key={index} className="rounded-sm bg-hover px-1 text-[0.92em] wrap-anywhere text-ink">
        {piece}
      </code>
    ),
  );
}
