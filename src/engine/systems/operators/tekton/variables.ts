// Tekton's `$(params.x)` and its other variables. They look like the kubelet's references, and are replaced first.
import { stringNode } from '../../../model/build.ts';
import { at, booleanAt, itemsAt, type Node, type Scalar, textAt } from '../../../model/node.ts';
import { nameOf } from '../../entries.ts';
import { assumed, type Lookup, passedOver, substituted, unknownNode } from '../parameters.ts';

export const VARIABLE = /\$\(([^()$]*)\)/g;
const PARAMETER = /^(?:inputs\.)?params(?:\.([-\w]+)|\[['"]([^'"]+)['"]\])(?:\.([-\w]+)|\[(\d+|\*)\])?$/;
const OF_A_RUN =
  /^(?:params|inputs|outputs|resources|context|workspaces|results|steps?|tasks|credentials|artifacts)[.[]/;

/** The values of parameters, by name. */
export type Parameters = ReadonlyMap<string, Node>;

/** The parameter that a variable names, if it names one. */
export function parameterIn(variable: string): string | undefined {
  const [, dotted, quoted] = PARAMETER.exec(variable) ?? [];
  return dotted ?? quoted;
}

const fieldByName = (list: Node | undefined, key: string): [string, Node][] =>
  itemsAt(list).flatMap((each): [string, Node][] => {
    const value = at(each, key);
    return value ? [[nameOf(each), value]] : [];
  });

/** The `params` that a run, a pipeline's task or a step passes. `outer` fills in their own variables. */
export const passedBy = (caller: Node | undefined, outer: Lookup): Parameters =>
  new Map(
    fieldByName(at(caller, 'params'), 'value').map(([name, value]) => [name, substituted(value, VARIABLE, outer)]),
  );

/** What is passed, over the defaults of `spec`. `isOpen` where the caller is not known. */
export function overDefaults(spec: Node | undefined, passed: Parameters, isOpen: boolean): Parameters {
  const defaults = new Map(fieldByName(at(spec, 'params'), 'default'));
  return new Map([
    ...Array.from(defaults, ([name, value]) => [name, isOpen ? assumed(value) : value] as const),
    ...Array.from(passed, ([name, value]) => [name, passedOver(value, defaults.get(name))] as const),
  ]);
}

function parameterValue(variable: string, parameters: Parameters): Scalar | undefined {
  const [, dotted, quoted, key, index] = PARAMETER.exec(variable) ?? [];
  const whole = parameters.get(dotted ?? quoted ?? '');
  const value = key ? at(whole, key) : index ? itemsAt(whole)[Number(index)] : whole;
  return value?.type === 'scalar' ? value : undefined;
}

/** `facts` has the other variables that the files decide. */
export const lookupIn =
  (parameters: Parameters, facts: ReadonlyMap<string, string>): Lookup =>
  (variable) => {
    if (!OF_A_RUN.test(variable)) return undefined;
    const fact = facts.get(variable);
    return parameterValue(variable, parameters) ?? (fact ? stringNode(fact) : unknownNode(`${variable} of the run`));
  };

/** The paths of a task's results, and of its workspaces unless a run or a step has a say in them. */
export function pathsOf(task: Node | undefined): [string, string][] {
  const containers = [...itemsAt(task, 'steps'), ...itemsAt(task, 'sidecars')];
  const moved = new Set(
    containers
      .flatMap((each) => itemsAt(each, 'workspaces'))
      .filter((use) => at(use, 'mountPath'))
      .map(nameOf),
  );
  return [
    ...itemsAt(task, 'results')
      .map(nameOf)
      .map((name): [string, string] => [`results.${name}.path`, `/tekton/results/${name}`]),
    ...itemsAt(task, 'workspaces')
      .filter((each) => !booleanAt(each, 'optional') && !moved.has(nameOf(each)))
      .map((each): [string, string] => [
        `workspaces.${nameOf(each)}.path`,
        textAt(each, 'mountPath') || `/workspace/${nameOf(each)}`,
      ]),
  ];
}
