import type { Origin } from './origin.ts';

/** Something that a build lacks or that is not modelled. Every answer that it could change carries it. */
export interface Caveat extends Partial<Origin> {
  /** A sentence. It quotes no secret value. */
  readonly message: string;
  /** The ids of the containers that it bears on. Absent where it may bear on any; empty where it only hides some. */
  readonly containers?: readonly string[];
  /** The only variables that it bears on. Absent where it may bear on any. */
  readonly variables?: readonly string[];
}

/** Whether a caveat could change a container's environment or, with a name, that variable of it. */
export function bearsOn({ containers, variables }: Caveat, id: string, name?: string): boolean {
  return (containers?.includes(id) ?? true) && (name === undefined || (variables?.includes(name) ?? true));
}

/** Whether there may be containers that the report lacks on this caveat's account. */
export const hidesContainers = ({ containers }: Caveat): boolean => !containers?.length;

/** Makes one caveat of those that share a key. It bears on all that any of them does. */
export function mergeCaveats<Each extends Caveat>(caveats: readonly Each[], keyOf: (caveat: Each) => string): Each[] {
  const groups = new Map<string, Each[]>();
  for (const caveat of caveats) if (!groups.get(keyOf(caveat))?.push(caveat)) groups.set(keyOf(caveat), [caveat]);
  return Array.from(groups.values(), (group) => {
    const { containers: _, variables: __, ...first } = group[0] as Each;
    const united = (['containers', 'variables'] as const).flatMap((field) =>
      group.every((each) => each[field]) ? [[field, [...new Set(group.flatMap((each) => each[field]))]]] : [],
    );
    return { ...first, ...Object.fromEntries(united) };
  });
}
