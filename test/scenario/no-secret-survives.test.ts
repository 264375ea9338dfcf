import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments, visit } from 'yaml';
import { diff } from '../../src/engine/query/diff/index.ts';
import { resolve } from '../../src/engine/resolve.ts';
import { exportTable } from '../../src/scenario/export/index.ts';
import { decodeLink, encodeLink } from '../../src/scenario/link.ts';
import { maskReport } from '../../src/scenario/mask.ts';
import { prepareShare } from '../../src/scenario/share.ts';
import { seeded } from '../support/mutate.ts';
import { CHART_PLANTS } from './chart-plants.ts';
import { allPlants, holdsPlant, PLANTS, SAVINGS, STYLES, secrets, TRACED_PLANTS, WORDS, write } from './plants.ts';

const styles = fc.constantFrom(...Object.keys(STYLES));
const savings = fc.constantFrom(...Object.keys(SAVINGS));

/** All that leaves the page by default. */
function outputsOf(scenario) {
  const report = resolve(scenario);
  const share = prepareShare(scenario);
  const formats = ['markdown', 'dotenv', 'shell', 'json'];
  return {
    link: JSON.stringify(decodeLink(encodeLink(share.scenario)).scenario),
    preview: JSON.stringify([share.lines, share.items.filter(({ hidden }) => hidden)]),
    exports: report.containers.flatMap((each) => formats.map((format) => exportTable(scenario, each, format))).join(),
    report: JSON.stringify(maskReport(report, scenario)),
  };
}

function expectNoLeak(scenario) {
  for (const [name, text] of Object.entries(outputsOf(scenario))) {
    if (!holdsPlant(text)) continue;
    const leak = text.split(/(?<=,)"/).find((piece) => holdsPlant(piece));
    expect.fail(`The ${name} holds the secret: ${leak}`);
  }
}

describe('no planted secret survives', () => {
  test.each(Object.entries({ ...PLANTS, ...TRACED_PLANTS }))('in %s', (_, plant) => {
    fc.assert(
      fc.property(secrets, styles, savings, (secret, style, saving) => {
        const scenario = write(plant(secret), style, saving);
        expect(holdsPlant(JSON.stringify(scenario))).toBe(true);
        expectNoLeak(scenario);
      }),
      { ...seeded(2, 5), includeErrorInReport: true },
    );
  });
});

describe('nor one that only a chart, Flux or Argo CD makes a secret', () => {
  test.each(Object.entries(CHART_PLANTS))('in %s', (_, plant) => {
    const plain = write(plant(WORDS.join('')));
    expectNoLeak(plain);
    expect(holdsPlant(JSON.stringify(diff({ files: {} }, plain)))).toBe(false);
    const { files } = prepareShare(plain).scenario;
    for (const path of Object.keys(plain.files).filter((each) => each.includes('/templates/')))
      expect(files[path]).toBe(plain.files[path]);
    fc.assert(
      fc.property(secrets, styles, (secret, style) => expectNoLeak(write(plant(secret), style))),
      { ...seeded(1, 5), includeErrorInReport: true },
    );
  });
});

test.each([1])('nor where all are in one scenario, with seed %i', (seed) => expectNoLeak(allPlants(seed)));

const insert = (line) => (lines, at) => [...lines.slice(0, at), line, ...lines.slice(at)];
const indentAt = (lines, at) => /^ */.exec(lines[at])[0];

/** What a document looks like between two keystrokes. */
const SLIPS = {
  'an open bracket': (lines, at) => insert(`${indentAt(lines, at)}x: [`)(lines, at),
  'an open quote': (lines, at) => insert(`${indentAt(lines, at)}x: "`)(lines, at),
  'a key without its colon': (lines, at) => insert(`${indentAt(lines, at)}imag`)(lines, at),
  'a tab': (lines, at) => lines.with(at, lines[at].replace(/^ {0,2}/, '\t')),
  'a space too many': (lines, at) => lines.with(at, ` ${lines[at]}`),
  'a missing end': (lines, at) => lines.slice(0, at + 1),
};

test.each([
  ['the last-applied annotation of a Pod', 'flow', 'app.yaml'],
  ['a JSON patch to a Secret', 'double over lines', 'p.yaml'],
])('nor in %s, where a broken document has it in a string over several lines', (name, style, path) => {
  for (const front of ['', '"', '\\']) {
    const { files } = write(PLANTS[name](front + WORDS.join('')), style);
    expectNoLeak({ files: { ...files, [path]: `x: [\n${files[path]}` } });
  }
});

/** A slip there is a part of the value, and may well rename the secret in it. */
function isInsideValue(lines, at) {
  const offset = lines.slice(0, at).join('\n').length + 1;
  let isInside = false;
  for (const document of parseAllDocuments(lines.join('\n'))) {
    visit(document, {
      Scalar(_, { range }) {
        isInside ||= range[0] < offset && offset <= range[1];
      },
    });
  }
  return isInside;
}

describe('nor in a half-typed document', () => {
  // Cut short, these lose the very line that makes the value a secret.
  const marksLater = /above its name|keys sorted|anchors|target says|builtin|configMapGenerator/;
  test.each(Object.entries(PLANTS))('in %s', (name, plant) => {
    const slips = fc.constantFrom(
      ...Object.keys(SLIPS).filter((slip) => slip !== 'a missing end' || !marksLater.test(name)),
    );
    fc.assert(
      fc.property(secrets, styles, slips, fc.nat(999), fc.nat(999), (secret, style, slip, whichFile, whichLine) => {
        const scenario = write(plant(secret), style);
        const paths = Object.keys(scenario.files).filter((path) => /\.(yaml|json)$/.test(path));
        const cuttable = paths.filter((path) => slip !== 'a missing end' || holdsPlant(scenario.files[path]));
        const path = cuttable[whichFile % cuttable.length];
        if (!path) return;
        const lines = scenario.files[path].split('\n');
        const at = whichLine % lines.length;
        if (slip !== 'a missing end' && isInsideValue(lines, at)) return;
        const files = { ...scenario.files, [path]: SLIPS[slip](lines, at).join('\n') };
        expectNoLeak({ ...scenario, files });
      }),
      { ...seeded(2, 5), includeErrorInReport: true },
    );
  });
});
