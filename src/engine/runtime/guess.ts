import type { ImageFile } from './image-files.ts';
import { imageStemOf, isDockerfileName, parseImageName } from './names.ts';

export interface Guess {
  readonly image: string;
  readonly file: ImageFile;
  /** Why the two seem to belong together, as a clause. */
  readonly evidence: string;
}

/** Images that people run as they are published, so that a Dockerfile beside their manifests is another image's. */
const STOCK_IMAGE =
  /^(?:bitnami\w*\/.+|registry\.k8s\.io\/.+|postgres|mysql|mariadb|mongo|redis|valkey\/valkey|memcached|rabbitmq|nats|nginx|httpd|haproxy|traefik|caddy|busybox|alpine|ubuntu|debian|node|python|golang|ruby|php|openjdk|eclipse-temurin|elasticsearch|influxdb|wordpress)$/;

const repositoryOf = (image: string): string => parseImageName(image).repository;

/** An image is not built from a file that begins with that very image. */
function mayDescribe(file: ImageFile, image: string): boolean {
  if (!file.isDockerfile) return true;
  const repository = repositoryOf(image);
  const bases = Array.from(file.text.matchAll(/^[ \t\uFEFF]*FROM +(?:--\S+ +)*(\S+)/gim), ([, base = '']) =>
    repositoryOf(base),
  );
  return !STOCK_IMAGE.test(repository) && !bases.includes(repository);
}

/** `Dockerfile` at the top, and text that was pasted. `.devcontainer/Dockerfile` and `Dockerfile.test` have a purpose of their own. */
function namesNothing({ path }: ImageFile): boolean {
  if (!isDockerfileName(path)) return !path.includes('/');
  return /^(?:docker|build|prod|production)?$/.test(imageStemOf(path) ?? '');
}

/** Pairs files that name no image: a file with the one image of its name, or the only file with the only image. */
export function guessedPairs(files: readonly ImageFile[], images: readonly string[], isOnlyImage: boolean): Guess[] {
  const byStem = new Map<string | undefined, { files: ImageFile[]; images: string[] }>();
  for (const file of files) {
    const stem = imageStemOf(file.path);
    const group = byStem.get(stem) ?? { files: [], images: [] };
    group.files.push(file);
    byStem.set(stem, group);
  }
  for (const image of images) byStem.get(repositoryOf(image).split('/').at(-1))?.images.push(image);
  const named = [...byStem.values()].flatMap(({ files: [file, otherFile], images: [image, otherImage] }): Guess[] =>
    file && image && !otherFile && !otherImage && mayDescribe(file, image)
      ? [{ image, file, evidence: 'its path has the image’s name' }]
      : [],
  );
  const [[file, otherFile], [image]] = [files, images];
  if (named.length > 0 || !isOnlyImage || !file || otherFile || !image) return named;
  return namesNothing(file) && mayDescribe(file, image)
    ? [{ image, file, evidence: 'they are the only such file and the only image' }]
    : [];
}
