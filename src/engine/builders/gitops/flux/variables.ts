import { at, entriesAt, itemsAt, type Scalar, textAt } from '../../../model/node.ts';
import { listed } from '../../../model/prose.ts';
import { lacksOf } from '../cluster-data.ts';
import type { Step } from '../step.ts';
import { followReference } from './references.ts';
import { fluxReleases } from './releases.ts';

const hasStrategy = fluxReleases.change('2.9.0', 'substituteStrategy: Always substitutes even without variables.');

const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** One value for a variable. */
export interface Supply {
  readonly node: Scalar;
  /** `ConfigMap vars`, or `substitute`. */
  readonly source: string;
  /** What is not known and would beat it: each later source whose keys are open, or what its own object’s build lacks. */
  readonly overriders: string[];
}

export interface Variables {
  /** Weakest first. */
  readonly byName: ReadonlyMap<string, readonly Supply[]>;
  /** The sources that may supply any other name, in words. */
  readonly open: string | undefined;
  /** True where Flux substitutes at all. */
  readonly areUsed: boolean;
}

/** The variables of a Kustomization's `postBuild`. */
export function variablesOf(step: Step): Variables {
  const postBuild = at(step.spec, 'postBuild');
  const byName = new Map<string, Supply[]>();
  const open: string[] = [];
  const supply = (name: string, node: Scalar, source: string, lacks: readonly string[] = []): void => {
    const own = { node, source, overriders: [...lacks] };
    if (!byName.get(name)?.push(own)) byName.set(name, [own]);
    if (VARIABLE_NAME.test(name)) return;
    const remedy = 'Use only letters, digits and _ in every key, or move this one to another object.';
    const realError = `'${name}' var name is invalid, must match '^[_[:alpha:]][_[:alpha:][:digit:]]*$'`;
    step.stop(
      step.failure(node, `${name}, in ${source}, is no valid variable name, used or not.`, { remedy, realError }),
    );
  };
  for (const entry of itemsAt(postBuild, 'substituteFrom')) {
    const [kind = '', name] = [textAt(entry, 'kind'), textAt(entry, 'name')];
    const realError = `substitute from '${kind}/${name}' error: ${kind.toLowerCase()}s "${name}" not found`;
    const { source, data, isOpen } = followReference(step, entry, realError);
    const outranked = [...byName.keys()].filter((each) => !data?.keys.has(each) && !at(postBuild, 'substitute', each));
    for (const [key, node] of data?.keys ?? []) supply(key, node, source, lacksOf(data, key));
    const lacks = data?.from.manifest.mayBeChangedBy;
    if (lacks && !isOpen)
      step.doubt(entry, `${step.who} takes variables from ${source}, which ${listed(lacks)} may change.`);
    if (!isOpen) continue;
    for (const key of outranked) byName.get(key)?.at(-1)?.overriders.push(source);
    open.push(source);
    const more = outranked.length > 0 ? ` It would also override ${listed(outranked)}.` : '';
    const message = `The keys of ${source} are not known, so any variable that ${step.who} takes from it is unknown.${more}`;
    step.doubt(entry, message);
  }
  for (const [name, node] of entriesAt(postBuild, 'substitute')) {
    if (node.type === 'scalar' && node.value === null) continue;
    if (node.type === 'scalar') supply(name, node, 'substitute');
    step.expectString(node, `postBuild.substitute.${name}`);
  }
  const isAlways = textAt(postBuild, 'substituteStrategy') === 'Always' && hasStrategy.in(step.context.settings);
  const sources = open.length > 0 ? open.join(' or ') : undefined;
  return { byName, open: sources, areUsed: byName.size > 0 || sources !== undefined || isAlways };
}
