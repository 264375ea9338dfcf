import type { Container, Row } from '../report.ts';

/** Most of a container's rows are links that it shares with its namespace, so these lists wait until they are read. */
export interface LaterRows {
  env(): readonly Row[];
  linkRows(): readonly Row[] | undefined;
}

const LATER = Symbol('later rows');

interface Waiting {
  readonly [LATER]: { readonly rows: LaterRows; env?: readonly Row[] };
}

// All containers share these getters. One with getters of its own would be several times slower to make and to read.
const ENV: PropertyDescriptor = {
  enumerable: true,
  configurable: true,
  get(this: Waiting): readonly Row[] {
    this[LATER].env ??= this[LATER].rows.env();
    return this[LATER].env;
  },
};
const LINK_ROWS: PropertyDescriptor = {
  get(this: Waiting): readonly Row[] | undefined {
    return this[LATER].rows.linkRows();
  },
};

/** Makes a container of `body` itself. */
export function withLaterRows(body: Omit<Container, 'env'>, rows: LaterRows): Container {
  Object.defineProperty(body, LATER, { value: { rows, env: undefined } });
  Object.defineProperty(body, 'env', ENV);
  return Object.defineProperty(body, 'linkRows', LINK_ROWS) as Container;
}

/** A copy of a container with some fields changed, which does not read its `env`. */
export function bodyOf<Changes extends Partial<Container>>(
  container: Container,
  changes: Changes,
): Omit<Container, 'env'> & Changes {
  const body: Partial<Record<keyof Container, unknown>> = {};
  for (const key of Object.keys(container) as (keyof Container)[]) if (key !== 'env') body[key] = container[key];
  return Object.assign(body as Omit<Container, 'env'>, changes);
}

/** A container with other rows, words or the like. Its `env` follows its `ownEnv`, with `other` for each further row. */
export function containerWith(
  container: Container,
  changes: Partial<Container>,
  other = (row: Row): Row => row,
): Container {
  const body = bodyOf(container, changes);
  return withLaterRows(body, {
    env() {
      const { ownEnv, env } = container;
      if (ownEnv.every((row, index) => row === env[index]))
        return env.map((row, index) => body.ownEnv[index] ?? other(row));
      const own = new Map(ownEnv.map((row, index) => [row, body.ownEnv[index]]));
      return env.map((row) => own.get(row) ?? other(row));
    },
    linkRows: () => container.linkRows,
  });
}
