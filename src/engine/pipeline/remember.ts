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
  readonly reads: Read[] = [];
  readonly #cluster: Cluster;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.settings = cluster.settings;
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

/** Keeps the last result for each key, for as long as the cluster would give the same answers to make it again. */
export class Memory<Key extends object, Result> {
  readonly #entries = new WeakMap<Key, Entry<Result>>();

  /** `others` are whatever `compute` depends on beside the key and the cluster; they are compared by identity. */
  recall(key: Key, cluster: Cluster, others: readonly unknown[], compute: (cluster: Cluster) => Result): Result {
    const inputs = [cluster.settings, ...others];
    const known = this.#entries.get(key);
    if (
      known?.inputs.every((input, index) => input === inputs[index]) &&
      known.reads.every((read) => ask(cluster, read) === read.answer)
    ) {
      return known.result;
    }
    const recorder = new Recorder(cluster);
    const result = compute(recorder);
    this.#entries.set(key, { inputs, reads: recorder.reads, result });
    return result;
  }
}
