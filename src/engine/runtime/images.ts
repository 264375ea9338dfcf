import { Caches } from '../model/caches.ts';
import { defineRule, type Finding, inputLimit } from '../model/finding.ts';
import type { Origin } from '../model/origin.ts';
import { listed } from '../model/prose.ts';
import type { CheckedSettings, Files } from '../scenario.ts';
import type { BaseEnv } from './dockerfile/evaluate.ts';
import { guessedPairs } from './guess.ts';
import type { ImageConfig } from './image-config.ts';
import { type ImageFile, imageFilesOf } from './image-files.ts';
import { isSameImage, parseImageName } from './names.ts';
import type { ImageFault, ImageVariable } from './variable.ts';

export { isImageFile } from './image-files.ts';
export type { ImageVariable } from './variable.ts';

const unreadable = defineRule(
  'image-file-unreadable',
  'warning',
  'A Dockerfile or image config cannot be read.',
  'Mend the file, or give the JSON of `docker inspect IMAGE` in its place.',
);
const notFound = defineRule(
  'image-file-missing',
  'warning',
  'The `images` setting names no Dockerfile or image config.',
  'Add the file, or correct its path in the setting.',
);
const unused = defineRule(
  'image-file-unused',
  'info',
  'A Dockerfile or image config belongs to no image in use.',
  'If a container runs its image, pair the two with `--image IMAGE=FILE`.',
);
const assumed = defineRule(
  'image-file-assumed',
  'info',
  'A Dockerfile or image config is paired with an image by guess.',
  'If the guess is wrong, name the right file with `--image IMAGE=FILE`.',
);

const HOW_TO_CHOOSE = 'To choose its image yourself, use Check a pod in the app, or --image IMAGE=FILE.';

export interface Images {
  readonly envByImage: ReadonlyMap<string, readonly ImageVariable[]>;
  readonly findings: readonly Finding[];
}

interface Match {
  readonly file: ImageFile;
  readonly config?: ImageConfig;
}

const topOf = ({ path }: ImageFile): Origin => ({ file: path, line: 1, column: 1, endLine: 1, endColumn: 1 });

function configFor(file: ImageFile, image: string): ImageConfig | undefined {
  const name = parseImageName(image);
  return file.configs.find(({ tags }) => tags.some((tag) => isSameImage(parseImageName(tag), name)));
}

/** The path that the setting gives for an image: by its whole name, or else by its repository. */
export function chosenFileOf(image: string, chosen: Readonly<Record<string, string>> = {}): string | undefined {
  const name = parseImageName(image);
  const entries = Object.entries(chosen).map(([key, path]) => ({ ...parseImageName(key), path }));
  const exact = entries.find((each) => (each.tag ?? each.digest) && isSameImage(each, name));
  return (exact ?? entries.find((each) => !each.tag && !each.digest && each.repository === name.repository))?.path;
}

function statedMatch(
  image: string,
  files: ReadonlyMap<string, ImageFile>,
  settings: CheckedSettings,
): Match | undefined {
  const path = chosenFileOf(image, settings.images);
  for (const file of path === undefined ? files.values() : [files.get(path)]) {
    const config = file && configFor(file, image);
    if (file && (config || path !== undefined)) return { file, config };
  }
  return undefined;
}

function faultFinding({ path }: ImageFile, { at, text, isLimit }: ImageFault): Finding {
  return (isLimit ? inputLimit : unreadable)({ at, summary: `${path} gives no variables. ${text}` });
}

function unusedFinding(file: ImageFile): Finding {
  const tags = file.configs.flatMap((config) => config.tags).filter((tag) => !tag.includes('@'));
  const why = tags.length > 0 ? `describes ${listed(tags)}, which no container runs` : 'is paired with no image';
  return unused({
    at: topOf(file),
    summary: `${file.path} ${why}, so its variables are left out.`,
    remedy: HOW_TO_CHOOSE,
  });
}

/** Finds the variables of each image in use. Unchanged files give the same arrays again. */
export function readImages(
  texts: Files,
  settings: CheckedSettings,
  imagesInUse: readonly string[],
  caches = new Caches(),
): Images {
  const files = imageFilesOf(texts, caches);
  const findings: Finding[] = [];
  const envByImage = new Map<string, readonly ImageVariable[]>();
  for (const [image, path] of Object.entries(settings.images ?? {})) {
    if (path === '' || files.has(path)) continue;
    const why = Object.hasOwn(texts, path) ? 'neither a Dockerfile nor an image config' : 'not among the files';
    findings.push(notFound({ at: undefined, summary: `${path}, which is chosen for image ${image}, is ${why}.` }));
  }
  if (files.size === 0) return { envByImage, findings };

  const used = new Set<ImageFile>();
  const baseEnv: BaseEnv = (image) => {
    const match = statedMatch(image, files, settings);
    if (!match || match.file.isDockerfile) return undefined;
    used.add(match.file);
    return (match.config ?? match.file.configs[0])?.env;
  };
  const pair = (image: string, { file, config }: Match): void => {
    const { env, fault } = file.build(baseEnv);
    if (fault && !used.has(file)) findings.push(faultFinding(file, fault));
    if (!fault) envByImage.set(image, config?.env ?? env);
    used.add(file);
  };

  const images = [...new Set(imagesInUse)];
  const open = images.filter((image) => {
    const match = statedMatch(image, files, settings);
    if (match) pair(image, match);
    return !match && chosenFileOf(image, settings.images) === undefined;
  });
  const chosen = new Set(Object.values(settings.images ?? {}));
  const nameless = [...files.values()].filter(
    ({ path, configs }) => !chosen.has(path) && configs.length < 2 && !configs[0]?.tags.length,
  );
  for (const { image, file, evidence } of guessedPairs(nameless, open, images.length === 1)) {
    pair(image, { file });
    const env = envByImage.get(image);
    if (!env) continue;
    envByImage.set(image, file.asGuess(env));
    const summary = `It is a guess that ${file.path} describes image ${image}: ${evidence}.`;
    findings.push(assumed({ at: topOf(file), summary, remedy: HOW_TO_CHOOSE }));
  }
  for (const file of files.values()) {
    if (used.has(file)) continue;
    const fault = file.isDockerfile ? undefined : file.build(baseEnv).fault;
    findings.push(fault ? faultFinding(file, fault) : unusedFinding(file));
  }
  return { envByImage, findings };
}
