import { derived } from '../model/caches.ts';
import type { Writer } from '../model/node.ts';
import type { Layer } from '../report.ts';

/** The order of precedence, weakest first. Within a tier, the later entry wins. */
export const TIERS = ['runtime', 'image', 'service', 'envFrom', 'env'] as const;

export type Tier = (typeof TIERS)[number];

const LOSES_TO_A_HIGHER_TIER: Readonly<Record<Tier, string>> = {
  runtime: 'The container runtime’s default holds only where nothing else sets the name.',
  image: 'All that the kubelet sends, Service links included, replaces the image’s ENV.',
  service: 'The kubelet adds a Service link only where envFrom and env leave the name free.',
  envFrom: 'env beats envFrom, whichever is written first.',
  env: '',
};

const LOSES_IN_ITS_TIER: Readonly<Record<Tier, string>> = {
  runtime: '',
  image: 'The image sets this name again later.',
  service: 'Another Service makes the same name, and the kubelet picks one at random.',
  envFrom: 'Of two envFrom entries with the same key, the later one wins.',
  env: 'Of two env entries with the same name, the later one wins.',
};

const STANDS_ALONE: Readonly<Record<Tier, string>> = {
  runtime: 'The container runtime sets it where nothing else does.',
  image: 'The image sets it, and the pod does not.',
  service: 'The kubelet makes such variables for each Service of the namespace, whichever pods it selects.',
  envFrom: 'envFrom brings in every key, and no later source has this one.',
  env: 'It is set in env, the strongest layer.',
};

/** The rule by which a value of one tier beats its nearest rival, or stands without one. */
export function ruleBetween(winner: Tier, loser: Tier | undefined): string {
  if (!loser) return STANDS_ALONE[winner];
  return winner === loser ? LOSES_IN_ITS_TIER[loser] : LOSES_TO_A_HIGHER_TIER[loser];
}

/** A column of the table, with its place among the others. */
export interface Column {
  readonly layer: Layer;
  readonly tier: Tier;
  /** The position of an `envFrom` entry. Those that are gone come first, below zero. */
  readonly index: number;
  readonly rank: number;
  readonly wins?: string;
}

const plainColumn = (tier: Tier, title: string, detail?: string): Column => ({
  layer: { id: tier, layer: tier, title, detail },
  tier,
  index: 0,
  rank: 0,
});

export const RUNTIME = plainColumn('runtime', 'runtime');
export const IMAGE = plainColumn('image', 'image', 'ENV');
export const SERVICE = plainColumn('service', 'Service links');
const ENV = plainColumn('env', 'env');

const writersColumn = derived(
  ({ id, layer = 'env', title, detail, rank, wins }: Writer): Column => ({
    ...ENV,
    layer: { id: `env:${id}`, layer, title, detail },
    rank,
    wins,
  }),
);

export const envColumn = (writer: Writer | undefined): Column => (writer ? writersColumn(writer) : ENV);

/** `source` is the object in words. `writer` wrote the key into it, and `bringer` wrote the `envFrom` entry. */
export function envFromColumn(index: number, source: string, writer?: Writer, bringer?: Writer): Column {
  const id = `envFrom:${index}${writer ? `:${writer.id}` : ''}`;
  const layer = writer?.layer ?? bringer?.layer ?? 'envFrom';
  const title = writer?.title ?? (bringer?.layer ? bringer.title : 'envFrom');
  const detail = title === 'envFrom' ? source : `envFrom ${source}`;
  return { layer: { id, layer, title, detail }, tier: 'envFrom', index, rank: writer?.rank ?? 0, wins: writer?.wins };
}

/** Weakest first. */
export const byPrecedence = (a: Column, b: Column): number =>
  TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier) || a.index - b.index || a.rank - b.rank;
