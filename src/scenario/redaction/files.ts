import { countLines, normalized } from '../../engine/read/documents.ts';
import type { Files } from '../../engine/scenario.ts';
import type { Answers } from './answers.ts';
import { type Context, ROLES, type Role } from './context.ts';
import { redactDocuments } from './documents.ts';
import { redactEnvFile } from './env-file.ts';
import { redactDockerfile } from './lines.ts';
import { holdsSecret } from './names.ts';
import { forgetUnusedSyntax } from './syntax.ts';
import { Vault } from './vault.ts';

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function beside(file: string, path: string): string {
  const steps: string[] = [];
  for (const step of [...file.split('/').slice(0, -1), ...path.split('/')]) {
    if (step === '..') steps.pop();
    else if (step !== '.' && step !== '') steps.push(step);
  }
  return steps.join('/');
}

/** For a file that no kustomization names, such as one whose overlay was left out. */
function guessRole(file: string, text: string): Role | undefined {
  const name = baseName(file);
  if (/\.(?:ya?ml|json)$/i.test(name) || /^[\s#-]{0,64}["']?(?:apiVersion|kind|name|env)["']?:/m.test(text))
    return undefined;
  const isSecret = holdsSecret(name.replace(/secrets/i, 'secret')) || /\.key$|^id_[a-z\d]+$/.test(name);
  if (/(?:^|\.)env(?:\.|$)/.test(name)) return isSecret ? 'secret-env' : 'env';
  return isSecret ? 'secret-file' : undefined;
}

function redactFile(text: string, role: Role | undefined, context: Context): string {
  if (role === 'secret-file') return context.vault.hide(text);
  if (role === 'secret-env' || role === 'env') return redactEnvFile(text, role === 'secret-env', context);
  const isDockerfile = /^(?:FROM|ENV) /m.test(text) && !/^(?:kind|apiVersion):/m.test(text);
  if (isDockerfile || /(?:docker|container)file(?!.*\.(?:ya?ml|json)$)/i.test(baseName(context.file))) {
    return redactDockerfile(text, context.vault);
  }
  return redactDocuments(text, role === 'secret-patch' ? 'secret' : role === 'patch' ? 'other' : 'unknown', context);
}

/** Gives the redacted text the byte order mark and the line ends of the original. */
function restoreLineEnds(original: string, redacted: string): string {
  const mark = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  if (!original.includes('\r\n')) return mark + redacted;
  const ends = original.match(/\r?\n/g) ?? [];
  let index = countLines(redacted) === ends.length ? 0 : ends.length - countLines(redacted);
  return mark + redacted.replace(/\n/g, () => ends[index++] ?? '\n');
}

/** Redacts every file. `vault` may already know secrets from elsewhere, and knows those of the files afterwards. */
export function redactFiles(files: Files, vault: Vault, answers: Answers, buildNames: ReadonlySet<string>): Files {
  const texts = new Map(Object.entries(files).map(([file, text]) => [file, normalized(text)]));
  const filesByPath = new Map<string, string[]>();
  for (const file of texts.keys()) {
    for (const key of [`/${beside('', file)}`, baseName(file)]) {
      filesByPath
        .set(key, filesByPath.get(key) ?? [])
        .get(key)
        ?.push(file);
    }
  }
  const roles = new Map<string, Role>();
  const contextOf = (file: string, keeper: Vault): Context => ({
    file,
    vault: keeper,
    answers,
    buildNames,
    use(path, role) {
      // People paste files without their folders, so a path that leads nowhere is matched by its last part.
      const find = (each: string): string[] =>
        filesByPath.get(`/${beside(file, each)}`) ?? filesByPath.get(baseName(each)) ?? [];
      // A line that is indented too far runs on from the path above it.
      for (const used of [path, ...path.split(/[\s=]+/)].flatMap(find)) {
        const earlier = roles.get(used);
        if (!earlier || ROLES.indexOf(role) < ROLES.indexOf(earlier)) roles.set(used, role);
      }
    },
  });

  const scratch = new Vault(files);
  for (const [file, text] of texts) {
    if (/Generator|target["']?:/.test(text)) redactDocuments(text, 'unknown', contextOf(file, scratch));
  }
  const redactAll = (): [string, string][] =>
    Array.from(texts, ([file, text]) => {
      const original = files[file] ?? '';
      const role = answers.isSecret(file, 1, original) ? 'secret-file' : (roles.get(file) ?? guessRole(file, text));
      const redacted = redactFile(text, role, contextOf(file, vault));
      return [file, redacted === text ? original : restoreLineEnds(original, redacted)];
    });
  const first = redactAll();
  // Only now are all secrets known, so a copy that stands above its original takes a second round.
  const final = vault.hasCopies ? redactAll() : first;
  forgetUnusedSyntax();
  return Object.fromEntries(final);
}
