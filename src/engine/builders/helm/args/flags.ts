import type { SetFlag } from '../../chart-renderer.ts';

/** In the order in which Helm applies them, wherever they stand on the line. */
export const SET_FLAGS: readonly SetFlag[] = ['--set-json', '--set', '--set-string', '--set-file', '--set-literal'];

const named = (names: string): string[] => names.split(/\s+/).map((name) => `--${name}`);

/** The flags of `helm template`, `install` and `upgrade` that take the next word, in Helm 3 and 4. */
export const VALUE_FLAGS: ReadonlySet<string> = new Set([
  ...SET_FLAGS,
  ...named(`api-versions burst-limit ca-file cert-file color colour content-cache description history-max key-file
    keyring kube-apiserver kube-as-group kube-as-user kube-ca-file kube-context kube-tls-server-name kube-token
    kube-version kubeconfig labels name-template namespace output output-dir password post-renderer post-renderer-args
    qps registry-config repo repository-cache repository-config show-only timeout username values version`),
]);

/** Those that stand alone, or take a value only after `=`. */
export const SWITCHES: ReadonlySet<string> = new Set(
  named(`atomic cleanup-on-fail create-namespace debug dependency-update devel disable-openapi-validation dry-run
    enable-dns force force-conflicts force-replace generate-name hide-notes hide-secret include-crds
    insecure-skip-tls-verify install is-upgrade kube-insecure-skip-tls-verify no-hooks pass-credentials plain-http
    recreate-pods release-name render-subchart-notes replace reset-then-reuse-values reset-values reuse-values
    rollback-on-failure server-side skip-crds skip-schema-validation skip-tests take-ownership validate verify wait
    wait-for-jobs`),
);

export const SHORT_FLAGS: ReadonlyMap<string, string> = new Map([
  ['a', '--api-versions'],
  ['f', '--values'],
  ['g', '--generate-name'],
  ['i', '--install'],
  ['l', '--labels'],
  ['n', '--namespace'],
  ['o', '--output'],
  ['s', '--show-only'],
]);
