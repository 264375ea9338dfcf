const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  development: ['dev', 'devel', 'develop'],
  local: [],
  sandbox: [],
  test: ['testing', 'tst'],
  qa: [],
  uat: [],
  acceptance: ['acc'],
  integration: [],
  preview: [],
  demo: [],
  staging: ['stage', 'stg'],
  preprod: [],
  nonprod: [],
  production: ['prod', 'prd'],
};

const NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries(SPELLINGS).flatMap(([name, others]) => [name, ...others].map((word) => [word, name] as const)),
);

/** The environments that a path names, each in one spelling: `k8s/prod/api.yaml` and `api-production.yaml` name the same. */
export function environmentsIn(path: string): string[] {
  const words = path.toLowerCase().replace(/\b(pre|non)-prod(?:uction)?\b/g, '$1prod');
  return Array.from(words.matchAll(/([a-z]+)(\d*)/g)).flatMap(([, word = '', number]) =>
    NAMES.has(word) ? `${NAMES.get(word)}${number}` : [],
  );
}
