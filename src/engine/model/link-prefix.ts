/** The front of a Service's link variables: `redis-cache` gives `REDIS_CACHE`. */
export const linkPrefix = (name: string): string => name.toUpperCase().replaceAll('-', '_');
