import type { Container } from '../../engine/report.ts';

/** The share of their words that two names have in common. */
function nearness(a: string, b: string): number {
  const [first, second] = [new Set(a.split('-')), new Set(b.split('-'))];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared / (first.size + second.size - shared);
}

/** The container of another build that stands for this one, whatever namespace, prefix or suffix that build gives it. */
export function counterpart(last: Container, containers: readonly Container[]): Container | undefined {
  const score = ({ file, line, kind, workload, container }: Container): number => {
    const isSameText = file !== undefined && file === last.file && line === last.line;
    const near = kind === last.kind ? nearness(workload, last.workload) : 0;
    return 4 * Number(isSameText) + 2 * near + Number(near > 0 && container === last.container);
  };
  const [best] = containers.map((each) => ({ each, score: score(each) })).sort((a, b) => b.score - a.score);
  return best && best.score >= 1 ? best.each : undefined;
}
