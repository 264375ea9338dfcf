#!/usr/bin/env node
// Holds a checkout of a Flux or Argo CD repository against real kustomize and helm. See docs/gitops.md.
// Usage: check-gitops.mjs CHECKOUT [CHART-FOLDER...]. KUSTOMIZE and HELM name the programs.
//
// Each deployer that whyenv builds whole is built again by the real program. Its definition is whyenv's, which is in
// turn the checked output of its parent, or of an ApplicationSet, for which there is no program to run.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { resolve, valueText } from '../lib/index.js';
import { inFolder } from './helm-program.mjs';

const [checkout, ...charts] = process.argv.slice(2);
const { KUSTOMIZE = 'kustomize', HELM = 'helm' } = process.env;
const KUBERNETES = '1.34.0';
const isDeployer = ({ kind }) => /^(?:Kustomization|HelmRelease|Application|ApplicationSet)$/.test(kind);

const filesBelow = (folder, prefix = '') =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !/^\.git\/|\.(?:png|jpg|gif|ico|webp|tgz)$/.test(path))
    .map((path) => [prefix + path, readFileSync(join(folder, path), 'utf8')]);

const objectsIn = (text) =>
  parseAllDocuments(text, { merge: true, uniqueKeys: false })
    .map((document) => document.toJS({ maxAliasCount: -1 }))
    .filter((object) => object?.kind);
const run = (program, ...args) =>
  execFileSync(program, args, { encoding: 'utf8', timeout: 120_000, maxBuffer: 2 ** 28, stdio: 'pipe' });

/** Builds a folder with its kustomization edited, or with one that lists its files. */
function kustomize(folder, edit = (kustomization) => kustomization) {
  const path = join(folder, 'kustomization.yaml');
  const before = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  const scan = (inner) =>
    readdirSync(join(folder, inner), { withFileTypes: true }).flatMap(({ name }) => {
      const each = join(inner, name);
      if (/\.ya?ml$/.test(name) || existsSync(join(folder, each, 'kustomization.yaml'))) return [each];
      return name.includes('.') ? [] : scan(each);
    });
  writeFileSync(path, stringify(edit(before ? parse(before) : { resources: scan('') })));
  try {
    return run(KUSTOMIZE, 'build', '--load-restrictor', 'LoadRestrictionsNone', folder);
  } finally {
    if (before) writeFileSync(path, before);
    else rmSync(path);
  }
}

function helm(top, { name, namespace, source }, values, flags = []) {
  const chart = join(top, source.folder);
  for (const dependency of parse(readFileSync(join(chart, 'Chart.yaml'), 'utf8')).dependencies ?? []) {
    const standIn = join(top, '.charts', dependency.name);
    if (existsSync(standIn)) cpSync(standIn, join(chart, 'charts', dependency.name), { recursive: true });
  }
  writeFileSync(join(top, '.values.json'), JSON.stringify(values ?? {}));
  const common = ['-n', namespace, '--kube-version', KUBERNETES, '--skip-tests', '--skip-schema-validation'];
  return objectsIn(run(HELM, 'template', name, chart, ...common, ...flags, '-f', join(top, '.values.json')));
}

/** Only `${NAME}` and `${NAME:=default}` with inline variables. Any other reference stays, and its value is passed over. */
function substituted(text, { postBuild }) {
  if (!postBuild) return text;
  const replacement = (whole, name, fallback) =>
    whole === '$$' ? '$' : (postBuild.substitute?.[name] ?? (postBuild.substituteFrom ? whole : (fallback ?? '')));
  const inDocument = (document) =>
    document.includes('/substitute: disabled')
      ? document
      : document.replace(/\$\$|\$\{(\w+)(?::[=-]([^}]*))?\}/g, replacement);
  return text.split('\n---\n').map(inDocument).join('\n---\n');
}

function buildKustomization(top, { spec }, { artifacts }) {
  const copy = artifacts.find(({ name }) => name === spec.sourceRef.name)?.copy;
  const root = copy ? join(top, '.artifacts', spec.sourceRef.name) : top;
  for (const { from, to } of copy ?? [])
    cpSync(join(top, from.replace(/^@[^/]+|\*\*$/g, '')), join(root, to.replace('@artifact', '')), { recursive: true });
  const text = kustomize(join(root, spec.path ?? ''), (own) => ({
    ...own,
    namespace: spec.targetNamespace ?? own.namespace,
    patches: [...(own.patches ?? []), ...(spec.patches ?? [])],
    components: [...(own.components ?? []), ...(spec.components ?? [])],
  }));
  return objectsIn(substituted(text, spec));
}

function buildApplication(top, { spec: { source } }, { release }) {
  const folder = join(top, source.path);
  if (release) {
    const { valuesObject, values = '', parameters = [], valueFiles = [] } = source.helm ?? {};
    const flags = [
      ...valueFiles.flatMap((file) => ['-f', join(folder, file)]),
      ...parameters.map(({ name, value }) => `--set=${name}=${value}`),
    ];
    return helm(top, release, valuesObject ?? parse(values), flags);
  }
  if (existsSync(join(folder, 'kustomization.yaml'))) return objectsIn(kustomize(folder));
  return readdirSync(folder).flatMap((name) =>
    /\.ya?ml$/.test(name) ? objectsIn(readFileSync(join(folder, name), 'utf8')) : [],
  );
}

const BUILDS = {
  Kustomization: buildKustomization,
  Application: buildApplication,
  HelmRelease: (top, { spec }, { release }) => helm(top, release, spec.values),
};

/** What the real programs make, with the namespace that each object is applied to. */
function realObjects(top, report, tally) {
  const { manifests, gitops } = report;
  const artifacts = manifests.flatMap(({ kind, spec }) => (kind === 'ArtifactGenerator' ? spec.artifacts : []));
  return gitops.deployers.flatMap(({ id, kind, name, namespace, state }) => {
    const release = gitops.releases.find(({ deployer }) => deployer === id);
    const definition = manifests.find(
      (each) =>
        each.kind === kind && each.metadata.name === name && (each.metadata.namespace ?? namespace) === namespace,
    );
    if (state !== 'built' || !BUILDS[kind]) return [];
    tally.builds += 1;
    const target = release?.namespace ?? definition.spec.destination?.namespace;
    const objects = BUILDS[kind](top, definition, { release, artifacts });
    for (const object of objects.filter((each) => isDeployer(each) && !JSON.stringify(each).includes('${'))) {
      const isSame = manifests.some(
        (each) =>
          each.kind === object.kind &&
          each.metadata.name === object.metadata.name &&
          isDeepStrictEqual(each.spec, object.spec),
      );
      tally.deployers += 1;
      if (!isSame) tally.differences.push(`${object.kind} ${object.metadata.name}, from ${id}`);
    }
    return objects.map((object) => ({
      ...object,
      metadata: { ...object.metadata, namespace: object.metadata.namespace ?? target },
    }));
  });
}

/** Both sides go through whyenv's kubelet stage, which has recordings of its own. */
function compareVariables(report, objects, tally) {
  const real = resolve({
    files: {
      'all.json': JSON.stringify({
        apiVersion: 'v1',
        kind: 'List',
        items: objects.filter((each) => !isDeployer(each)),
      }),
    },
  });
  const variablesOf = (container) => new Map(container?.env.map(({ name, value }) => [name, valueText(value)]));
  for (const id of new Set([...report.containers, ...real.containers].map((container) => container.id))) {
    const [ours, theirs] = [report, real].map(({ containers }) => containers.find((each) => each.id === id));
    if (!ours || !theirs) {
      tally.differences.push(`${id} is on one side only`);
      continue;
    }
    const [mine, other] = [ours, theirs].map(variablesOf);
    tally.containers += 1;
    for (const name of new Set([...mine.keys(), ...other.keys()])) {
      if (mine.get(name) === other.get(name)) tally.variables += 1;
      else if (mine.get(name)?.includes('‹') && other.get(name)?.includes('${')) tally.unknown += 1;
      else tally.differences.push(`${id} ${name}: ${mine.get(name)} against ${other.get(name)}`);
    }
  }
}

const files = Object.fromEntries([
  ...filesBelow(checkout),
  ...charts.flatMap((chart) => filesBelow(chart, `.charts/${basename(chart)}/`)),
]);
for (const build of resolve({ files }).builds.filter(({ builder }) => builder === 'gitops')) {
  const report = resolve({ files, settings: build.settings });
  const tally = { builds: 0, deployers: 0, containers: 0, variables: 0, unknown: 0, differences: [] };
  compareVariables(
    report,
    inFolder(files, (top) => realObjects(top, report, tally)),
    tally,
  );
  const releases = report.gitops.releases.filter(({ dependencyOf }) => !dependencyOf);
  console.log(build.id, {
    releases: releases.length,
    rendered: releases.filter(({ rendered }) => rendered).length,
    containers: report.containers.length,
    errors: report.findings.filter(({ severity }) => severity === 'error').length,
    caveats: report.caveats.length,
    checked: tally,
  });
  if (tally.differences.length > 0) process.exitCode = 1;
}
