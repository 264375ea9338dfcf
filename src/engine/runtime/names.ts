const DOCKERFILE = /(?:^|\/)(?:(?:docker|container)file(?:[.-][^/]+)?|[^/]+\.(?:docker|container)file)$/i;
const OTHER_FORMAT = /\.(?:dockerignore|ya?ml|json|md|env|go|[jt]s|py|sh)$/i;

/** `Dockerfile`, `Containerfile`, `Dockerfile.prod` and `api.Dockerfile`. */
export const isDockerfileName = (path: string): boolean => DOCKERFILE.test(path) && !OTHER_FORMAT.test(path);

export interface ImageName {
  /** Without Docker Hub's default registry and `library/`. */
  readonly repository: string;
  readonly tag?: string;
  readonly digest?: string;
}

export function parseImageName(image: string): ImageName {
  const [named = '', digest] = image.split('@');
  const colon = named.lastIndexOf(':');
  const hasTag = colon > named.lastIndexOf('/');
  const repository = (hasTag ? named.slice(0, colon) : named).replace(
    /^(?:(?:index\.)?docker\.io\/)?(?:library\/)?/,
    '',
  );
  return { repository, tag: hasTag ? named.slice(colon + 1) : undefined, digest };
}

/** True where both name one image. Digests decide where both have one, and a name with neither means `latest`. */
export function isSameImage(a: ImageName, b: ImageName): boolean {
  if (a.digest && b.digest) return a.digest === b.digest;
  const tagOf = ({ tag, digest }: ImageName): string | undefined => tag ?? (digest ? undefined : 'latest');
  return a.repository === b.repository && tagOf(a) === tagOf(b);
}

/** What a file's path calls its image: `api` for `api/Dockerfile`, `Dockerfile.api`, `api.Dockerfile` and `api.json`. */
export function imageStemOf(path: string): string | undefined {
  const [name = '', folder] = path.toLowerCase().split('/').reverse();
  const stem = name
    .replace(/\.json$/, '')
    .replace(/(?:^|[.-])(?:(?:docker|container)file|image|config|inspect)(?:[.-]|$)/, '');
  return stem || folder;
}
