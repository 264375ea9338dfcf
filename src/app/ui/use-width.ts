import { useLayoutEffect, useState } from 'react';

/** An element's width in whole rem, kept up to date. */
export function useWidth(element: HTMLElement | null): number {
  const [width, setWidth] = useState(Number.POSITIVE_INFINITY);
  useLayoutEffect(() => {
    if (!element) return;
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    // Less a rem for a scroll bar, whether there is one or not, so that its coming changes nothing.
    const measure = (): void => setWidth(Math.floor(element.offsetWidth / rem) - 1);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return width;
}
