import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

const LIST = fileURLToPath(new URL('../src/app/worker/seldom-needed.ts', import.meta.url));
const STAND_INS = resolve(dirname(LIST), 'stand-ins.ts');

/** The names between the braces of an import or an export, each with what it is called there. */
const namesIn = (braces: string): { name: string; as: string; text: string }[] =>
  braces
    .split(',')
    .map((text) => text.trim())
    .filter((text) => text !== '' && !text.startsWith('type '))
    .map((text) => {
      const [name = '', as = name] = text.split(' as ');
      return { name, as, text };
    });

/** Rewrites each import of a function that `seldom-needed.ts` lists, so that only that file leads to its code. */
export function standIns(): Plugin {
  const listed = new Map<string, string>();
  for (const [, braces = '', path = ''] of readFileSync(LIST, 'utf8').matchAll(/^export \{([^}]*)\} from '(.*)';/gm))
    for (const { name, as } of namesIn(braces)) listed.set(`${resolve(dirname(LIST), path)} ${name}`, as);

  function rewritten(importer: string, statement: string, braces: string, path: string): string {
    const keyOf = (name: string): string | undefined => listed.get(`${resolve(dirname(importer), path)} ${name}`);
    const names = namesIn(braces);
    const kept = names.filter(({ name }) => !keyOf(name));
    if (kept.length === names.length) return statement;
    const lines = names.flatMap(({ name, as }) => (keyOf(name) ? `const ${as} = standIn('${keyOf(name)}');` : []));
    return (
      (kept.length > 0 ? `import { ${kept.map(({ text }) => text).join()} } from '${path}';` : '') + lines.join('')
    );
  }

  return {
    name: 'stand-ins',
    enforce: 'pre',
    transform: {
      filter: { id: /\/src\/engine\/.*\.ts$/ },
      handler(code, id) {
        const result = code.replace(/^import \{([^}]*)\} from '(\..*)';/gm, (statement, braces, path) =>
          rewritten(id, statement, braces, path),
        );
        if (result === code) return undefined;
        return { code: `import { standIn } from ${JSON.stringify(STAND_INS)};${result}`, map: null };
      },
    },
  };
}
