import type { Caches } from '../model/caches.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import type { CheckedSettings } from '../scenario.ts';

type Question = 'get' | 'list' | 'refused' | 'formerlyNamed';

interface Read {
  readonly question: Question;
  readonly type: string;
  readonly namespace: string | undefined;
  readonly name: string;
  readonly answer: unknown;
}

const ask = (cluster: Cluster, { question, type, namespace, name }: Omit<Read, 'answer'>): unknown =>
  question === 'list' ? cluster.list(type, namespace) : cluster[question](type, namespace ?? '', name);

/** A cluster that notes what it is asked. */
class Recorder implements Cluster {
  readonly settings: CheckedSettings;
  readonly caches: Caches;
  readonly reads: Read[] = [];
  readonly #cluster: Cluster;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.settings = cluster.settings;
    this.caches = cluster.caches;
  }

  #note<Answer>(question: Question, type: string, namespace: string | undefined, name: string, answer: Answer): Answer {
    const last = this.reads.at(-1);
    const isRepeat =
      last?.question === question && last.type === type && last.namespace === namespace && last.name === name;
    if (!isRepeat) this.reads.push({ question, type, namespace, name, answer });
    return answer;
  }

  get(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#note('get', type, namespace, name, this.#cluster.get(type, namespace, name));
  }

  list(type: string, namespace?: string): readonly ApiObject[] {
    return this.#note('list', type, namespace, '', this.#cluster.list(type, namespace));
  }

  refused(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#note('refused', type, namespace, name, this.#cluster.refused(type, namespace, name));
  }

  formerlyNamed(type: string, namespace: string, name: string): ApiObject | undefined {
    return this.#note('formerlyNamed', type, namespace, name, this.#cluster.formerlyNamed(type, namespace, name));
  }
}

interface Entry<Result> {
  readonly inputs: readonly unknown[];
  readonly reads: readonly Read[];
  readonly result: Result;
}

/**
 * Gives an earlier result of a step for `key`, for as long as the cluster would give the same answers to make it again.
 * `step` is any function that stands for the step. `others` are what `compute` depends on beside the key and the
 * cluster; they are compared by identity.
 */
export function recall<Result>(
  step: object,
  key: object,
  cluster: Cluster,
  others: readonly unknown[],
  compute: (cluster: Cluster) => Result,
): Result {
  const inputs = [cluster.settings, ...others];
  return cluster.caches.recent<Entry<Result>>(step, key).get(
    (known) =>
      known.inputs.every((input, index) => input === inputs[index]) &&
      known.reads.every((read) => ask(cluster, read) === read.answer),
    () => {
      const recorder = new Recorder(cluster);
      return { inputs, reads: recorder.reads, result: compute(recorder) };
    },
  ).result;
}
