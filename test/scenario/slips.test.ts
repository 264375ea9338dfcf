import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolve } from '../../src/engine/resolve.ts';
import { exportTable } from '../../src/scenario/export/index.ts';
import { maskReport } from '../../src/scenario/mask.ts';
import { prepareShare } from '../../src/scenario/share.ts';
import { seeded } from '../support/mutate.ts';
import { base64, holdsPlant, WORDS } from './plants.ts';

// There are about 800 slips. RUNS=300 tries them all.
const { seed, numRuns } = seeded(30, 5);
const MARKER = WORDS[0] + WORDS[1];

const POD = `apiVersion: v1
kind: Pod
metadata: {name: api}
spec: {containers: [{name: app, image: app, envFrom: [{secretRef: {name: db}}]}]}
`;
const HEAD = 'apiVersion: v1\nkind: Secret\n';
const generator = (rest) => `resources: [pod.yaml]\nsecretGenerator:\n- name: db\n${rest}`;

/** The first file of each is the one that slips. */
const SOUND = {
  stringData: {
    'app.yaml': `${HEAD}metadata:\n  name: db\ntype: Opaque\nstringData:\n  A: ${MARKER}\n  url: "x ${MARKER}"\n  c: |\n    ${MARKER}\n---\n${POD}`,
  },
  'data above its kind': {
    'app.yaml': `${POD}---\napiVersion: v1\ndata:\n  a: ${base64(MARKER)}\nkind: Secret\nmetadata:\n  name: db\n  labels:\n    app: x\n`,
  },
  'a flow map': { 'app.yaml': `${HEAD}metadata: {name: db}\ndata: {a: ${base64(MARKER)}}\n`, 'pod.yaml': POD },
  JSON: {
    'db.json': JSON.stringify(
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { a: MARKER } },
      null,
      2,
    ),
    'pod.yaml': POD,
  },
  'a secretGenerator': {
    'kustomization.yaml': generator(
      `  literals:\n  - A=${MARKER}\n  - "b=${MARKER}"\n  envs:\n  - db.txt\nnamespace: x\n`,
    ),
    'db.txt': `C=${MARKER}\n`,
    'pod.yaml': POD,
  },
  'its env file': {
    'db.txt': `C=${MARKER}\nd="${MARKER}"\n`,
    'kustomization.yaml': generator('  envs: [db.txt]\n'),
    'pod.yaml': POD,
  },
};

const INSTEAD = { ':': ['=', ';', '::'], '=': [': ', ' ', ' = '] };
const typosOf = (word) => [
  word.toLowerCase(),
  word.toUpperCase(),
  word[0].toUpperCase() + word.slice(1),
  `${word}s`,
  word.slice(1),
  word[0] + word[2] + word[1] + word.slice(3),
];

/** One line with another indent, a typo, or a quote or separator that is lost or mistaken. */
function slipsOf(line) {
  const indented = [` ${line}`, `  ${line}`, `\t${line.trimStart()}`, line.trimStart(), line.replace(/^ /, '')];
  const marks = [...line.matchAll(/([:"=|{}[\],-]) ?/g)].flatMap(({ 0: whole, 1: mark, index }) =>
    [whole.slice(1), mark, ...(INSTEAD[mark] ?? [])].map(
      (other) => line.slice(0, index) + other + line.slice(index + whole.length),
    ),
  );
  const words = (line.match(/\w{4,}/g) ?? []).filter((word) => !holdsPlant(word));
  const typos = words.flatMap((word) => typosOf(word).map((typo) => line.replace(word, typo)));
  return [...new Set([...indented, ...marks, ...typos, `#${line}`, ''])].filter((each) => each !== line);
}

test.each(Object.entries(SOUND))('a marker in %s survives no single slip into any default output', (_, files) => {
  const [[path, text]] = Object.entries(files);
  const lines = text.split('\n');
  const slipped = lines.flatMap((line, at) =>
    /^spec:|^$/.test(line)
      ? []
      : [
          ...slipsOf(line).map((slip) => lines.with(at, slip)),
          lines.toSpliced(at, 2, `${line} ${lines[at + 1]?.trim() ?? ''}`),
        ],
  );
  const count = Math.min(numRuns, slipped.length);
  const [chosen] = fc.sample(fc.subarray(slipped, { minLength: count, maxLength: count }), { seed, numRuns: 1 });
  for (const each of chosen) {
    const scenario = { files: { ...files, [path]: each.join('\n') } };
    const report = resolve(scenario);
    const outputs = {
      link: prepareShare(scenario).scenario,
      report: maskReport(report, scenario),
      exports: report.containers.map((container) => exportTable(scenario, container, 'markdown')),
    };
    const leaking = Object.keys(outputs).filter((name) => holdsPlant(JSON.stringify(outputs[name])));
    expect.soft(leaking, each.join('\n')).toEqual([]);
  }
});
