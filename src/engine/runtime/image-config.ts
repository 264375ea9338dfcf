import { at, itemsAt, type Node, textAt, textOf } from '../model/node.ts';
import { originOf } from '../model/origin.ts';
import { normalized } from '../read/documents.ts';
import { parseJson } from '../read/parse-json.ts';
import { type ImageFault, type ImageVariable, windowsMark } from './variable.ts';

export interface ImageConfig {
  /** The names that the JSON itself gives the image. `crane config` gives none. */
  readonly tags: readonly string[];
  readonly env: readonly ImageVariable[];
}

export const looksLikeImageConfig = (text: string): boolean =>
  /^\s*(?:\[\s*)?\{/.test(text) && !/"(?:apiVersion|kind)"\s*:/.test(text) && /"(?:Env|rootfs|RootFS)"\s*:/.test(text);

function readOne(node: Node): ImageConfig {
  // `docker inspect` has Config, the OCI format has config, and `skopeo inspect` has Env at the top.
  const entries = [...itemsAt(node, 'Config', 'Env'), ...itemsAt(node, 'config', 'Env'), ...itemsAt(node, 'Env')];
  const env = entries.flatMap((entry): ImageVariable[] => {
    const text = entry.type === 'scalar' ? textOf(entry) : '';
    const equals = text.indexOf('=');
    if (equals < 1) return [];
    return [
      { name: text.slice(0, equals), value: text.slice(equals + 1), origin: originOf(entry), source: 'image config' },
    ];
  });
  const os = at(node, 'os') ?? at(node, 'Os');
  if (textAt(os) === 'windows') env.unshift(windowsMark(originOf(os)));
  // skopeo lists bare tags, and those of the whole repository.
  const tags = [...itemsAt(node, 'RepoTags'), ...itemsAt(node, 'RepoDigests')].map((tag) => textAt(tag) ?? '');
  return { tags: tags.filter((tag) => tag.includes(':')), env };
}

/** One config for each image that was inspected. */
export function readImageConfigs(file: string, text: string): { configs: ImageConfig[]; fault?: ImageFault } {
  const documents = parseJson({ file, text: normalized(text), firstLine: 1 });
  const problem = documents.at(-1)?.problem;
  if (problem) {
    return { configs: [], fault: { at: originOf(problem), text: problem.text, isLimit: problem.kind === 'limit' } };
  }
  const nodes = documents.flatMap(({ root }) => (root?.type === 'list' ? root.items : (root ?? [])));
  return { configs: nodes.map(readOne) };
}
