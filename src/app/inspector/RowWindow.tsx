import { type RefObject, useEffect, useLayoutEffect, useState } from 'react';
import { useTableQuery } from '../state/table-query.ts';
import { type ListWindow, useWindow } from '../ui/use-window.ts';

const handlePage = (page: number): void => {
  if (page !== useTableQuery.getState().page) useTableQuery.setState({ page });
};

interface Props {
  readonly count: number;
  readonly scroller: HTMLElement | null;
  readonly table: RefObject<HTMLTableElement | null>;
  readonly onChange: (window: ListWindow | undefined) => void;
}

/** Tells a long table which rows to draw. It draws nothing itself, so that it can load late and leave the rows in place. */
export default function RowWindow({ count, scroller, table, onChange }: Props): null {
  const [margin, setMargin] = useState(0);
  const [header, setHeader] = useState(0);
  useLayoutEffect(() => {
    const height = table.current?.tHead?.offsetHeight ?? 0;
    setHeader(height);
    setMargin((table.current?.offsetTop ?? 0) + height);
  });
  const { virtualizer, items, above, below } = useWindow({
    count,
    scroller,
    estimate: 36,
    margin,
    header,
    onPage: handlePage,
  });
  useLayoutEffect(() => onChange({ virtualizer, items, above, below }), [virtualizer, items, above, below, onChange]);
  useEffect(
    () => () => {
      onChange(undefined);
      handlePage(0);
    },
    [onChange],
  );
  return null;
}
