import { derived } from '../model/caches.ts';
import type { RankedLayer, Tier } from '../model/definition.ts';
import type { Writer } from '../model/node.ts';

/** The order of precedence, weakest first. Within a tier, the later entry wins. */
export const TIERS: readonly Tier[] = ['runtime', 'image', 'service', 'envFrom', 'env'];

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

const plainLayer = (tier: Tier, title: string, detail?: string): RankedLayer => ({
  layer: { id: tier, layer: tier, title, detail },
  tier,
  index: 0,
  rank: 0,
});

export const RUNTIME = plainLayer('runtime', 'runtime');
export const IMAGE = plainLayer('image', 'image', 'ENV');
export const SERVICE = plainLayer('service', 'Service links');
const ENV = plainLayer('env', 'env');

const layerOfWriter = derived(
  ({ id, layer = 'env', title, detail, rank, wins }: Writer): RankedLayer => ({
    ...ENV,
    layer: { id: `env:${id}`, layer, title, detail },
    rank,
    wins,
  }),
);

export const envLayer = (writer: Writer | undefined): RankedLayer => (writer ? layerOfWriter(writer) : ENV);

/** `source` is the object in words. `writer` wrote the key into it, and `entryWriter` wrote the `envFrom` entry. */
export function envFromLayer(index: number, source: string, writer?: Writer, entryWriter?: Writer): RankedLayer {
  const id = `envFrom:${index}${writer ? `:${writer.id}` : ''}`;
  const layer = writer?.layer ?? entryWriter?.layer ?? 'envFrom';
  const title = writer?.title ?? (entryWriter?.layer ? entryWriter.title : 'envFrom');
  const detail = title === 'envFrom' ? source : `envFrom ${source}`;
  return { layer: { id, layer, title, detail }, tier: 'envFrom', index, rank: writer?.rank ?? 0, wins: writer?.wins };
}

/** Weakest first. */
export const byPrecedence = (a: RankedLayer, b: RankedLayer): number =>
  TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier) || a.index - b.index || a.rank - b.rank;
