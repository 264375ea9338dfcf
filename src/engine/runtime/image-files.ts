import { type Caches, memoized, Recent } from '../model/caches.ts';
import type { Files } from '../scenario.ts';
import { type BaseEnv, type Built, evaluateDockerfile } from './dockerfile/evaluate.ts';
import { type ImageConfig, looksLikeImageConfig, readImageConfigs } from './image-config.ts';
import { isDockerfileName } from './names.ts';
import type { ImageFault, ImageVariable } from './variable.ts';

/** Enough to get past a licence header. */
const SNIFFED_CHARACTERS = 4096;

/** True for a Dockerfile that was pasted into a file of another name. */
function beginsLikeDockerfile(text: string): boolean {
  const head = text.slice(0, SNIFFED_CHARACTERS);
  if (!head.includes('FROM ')) return false;
  const first = head.split('\n').find((line) => !/^\s*(?:#|ARG\s|$)/.test(line)) ?? '';
  return /^FROM +(?:--\S+ +)?[\w$][^\s=]*(?: +(?:AS|as) +\S+)?$/.test(first.trim());
}

/** True for a Dockerfile, and for an image's config JSON from `docker inspect` or `crane config`. */
export const isImageFile = (path: string, text: string): boolean =>
  isDockerfileName(path) || looksLikeImageConfig(text) || beginsLikeDockerfile(text);

/** A Dockerfile or a config JSON. It stays the same object while its text does, and so do the lists that it gives. */
export class ImageFile {
  readonly path: string;
  readonly text: string;
  readonly isDockerfile: boolean;
  /** Empty for a Dockerfile. */
  readonly configs: readonly ImageConfig[];
  readonly #fault: ImageFault | undefined;
  #last?: { readonly built: Built; readonly bases: ReadonlyMap<string, ReturnType<BaseEnv>> };
  readonly #guesses = new WeakMap<readonly ImageVariable[], readonly ImageVariable[]>();

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
    this.isDockerfile = !looksLikeImageConfig(text);
    const read = this.isDockerfile ? undefined : readImageConfigs(path, text);
    this.configs = read?.configs ?? [];
    this.#fault = read?.fault;
  }

  /** The variables of the image that it describes, or of the first where it has several. */
  build(baseEnv: BaseEnv): Built {
    if (!this.isDockerfile) return { env: this.configs[0]?.env ?? [], fault: this.#fault };
    if (this.#last && [...this.#last.bases].every(([image, env]) => baseEnv(image) === env)) return this.#last.built;
    const bases = new Map<string, ReturnType<BaseEnv>>();
    const built = evaluateDockerfile(this.path, this.text, (image) => bases.set(image, baseEnv(image)).get(image));
    this.#last = { built, bases };
    return built;
  }

  /** Its variables for an image that it is only guessed to describe. */
  asGuess(env: readonly ImageVariable[]): readonly ImageVariable[] {
    const marked = this.#guesses.get(env) ?? env.map((each) => ({ ...each, source: `${each.source} (a guess)` }));
    this.#guesses.set(env, marked);
    return marked;
  }
}

/** The last two texts of each path, so that two revisions can take turns. */
class ImageFileCache extends Map<string, Recent<ImageFile>> {}

function readImageFiles(files: Files, caches: Caches): ReadonlyMap<string, ImageFile> {
  const known = caches.of(ImageFileCache);
  const read = new Map<string, ImageFile>();
  for (const [path, text] of Object.entries(files)) {
    if (!isImageFile(path, text)) continue;
    const recent = known.get(path) ?? new Recent<ImageFile>();
    known.set(path, recent);
    read.set(
      path,
      recent.get(
        (file) => file.text === text,
        () => new ImageFile(path, text),
      ),
    );
  }
  return read;
}

export const imageFilesOf = memoized(readImageFiles);
