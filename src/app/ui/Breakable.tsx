import { Fragment, type ReactElement } from 'react';

/** A name or a path that wraps after an underscore, a dot or a slash rather than inside a word. */
export function Breakable({ text }: { text: string }): ReactElement {
  return (
    <>
      {text.split(/(?<=[_/.])|(?=\[)/).map((piece, index) => (
        <Fragment key={index}>
          {index > 0 && <wbr />}
          {piece}
        </Fragment>
      ))}
    </>
  );
}
