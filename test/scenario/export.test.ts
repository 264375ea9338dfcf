import { execFileSync } from 'node:child_process';
import { parse as parseDotenv } from 'dotenv';
import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { MASK } from '../../src/engine/model/secrecy.ts';
import { resolve } from '../../src/engine/resolve.ts';
import { exportTable } from '../../src/scenario/export/index.ts';
import { prose } from '../../src/scenario/export/quoting.ts';

function exported(data, format, { env = [], ...options } = {}) {
  const container = { name: 'app', image: 'app', envFrom: [{ configMapRef: { name: 'c' } }], env };
  const objects = [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' }, data },
    { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'api' }, spec: { containers: [container] } },
  ];
  const scenario = { files: Object.fromEntries(objects.map((each) => [`${each.kind}.json`, JSON.stringify(each)])) };
  return exportTable(scenario, resolve(scenario).containers[0], format, options);
}

const PIECES = [
  "'",
  '"',
  '`',
  '\\',
  '\\n',
  '$',
  '$(id)',
  '${A}',
  '\n',
  '\r',
  '\t',
  ' ',
  '#',
  '|',
  '!',
  '*',
  '~~',
  '=',
  'a',
  'é',
  '🌍',
  '<b>',
  '&amp;',
  '[x](y)',
  '\x1b',
  '\u2028',
];
const values = fc.sample(fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 }), { seed: 5, numRuns: 600 });
const DATA = Object.fromEntries(values.map((value, index) => [`V${index}`, value]));

function envAfter(shell, script) {
  const input = `${script}\nexec "${process.execPath}" -p 'JSON.stringify(process.env)'`;
  return JSON.parse(execFileSync(shell, { input, encoding: 'utf8', timeout: 60_000 }));
}

describe.skipIf(process.platform === 'win32')('a real shell', () => {
  test.each(['sh', 'bash'])('%s gets every value from the shell export', (shell) => {
    expect(envAfter(shell, exported(DATA, 'shell'))).toMatchObject(DATA);
  });

  test('keeps its own PATH, and gets no unknown or masked value', () => {
    const env = envAfter('sh', exported({ DB_PASSWORD: 'hunter', A: 'b' }, 'shell'));
    expect([env.PATH, env.A, env.DB_PASSWORD, env.KUBERNETES_SERVICE_HOST]).toEqual([
      process.env.PATH,
      'b',
      undefined,
      process.env.KUBERNETES_SERVICE_HOST,
    ]);
  });

  test('runs nothing that is in a name', () => {
    const text = exported({}, 'shell', { env: [{ name: 'a;export HIT', value: 'x\nexport HIT=1' }] });
    expect(text).toContain('# cannot be written in this format: "a;export HIT"');
    expect(envAfter('sh', text)).not.toHaveProperty('HIT');
  });
});

describe('dotenv', () => {
  test('the dotenv package reads back every value that is not marked', () => {
    const text = exported(DATA, 'dotenv');
    const read = parseDotenv(text);
    const disputed = new Set(Array.from(text.matchAll(/^# readers of dotenv differ.*\n(\w+)=/gm), (found) => found[1]));
    const sure = Object.entries(DATA).filter(([name]) => !disputed.has(name));
    expect(read).toMatchObject(Object.fromEntries(sure));
    expect(sure.length).toBeGreaterThan(450);
  });

  test('a value gets the plainest form that holds it', () => {
    const text = exported({ A: 'db:5432', B: 'a $b #c', C: "it's", D: '' }, 'dotenv');
    expect(text.split('\n')).toEqual(expect.arrayContaining(['A=db:5432', "B='a $b #c'", 'C="it\'s"', 'D=']));
  });
});

test('the runtime’s variables and the Service links can be left out', () => {
  expect(parseDotenv(exported({ A: 'b' }, 'dotenv', { ownOnly: true }))).toEqual({ A: 'b' });
  expect(Object.keys(parseDotenv(exported({ A: 'b' }, 'dotenv')))).toContain('KUBERNETES_SERVICE_PORT');
});

test('JSON holds every value as it is', () => {
  const { env } = JSON.parse(exported(DATA, 'json'));
  expect(Object.fromEntries(env.map(({ name, value }) => [name, value]))).toMatchObject(DATA);
});

test('in Markdown every value is one code span in its own cell', () => {
  const { rows } = marked.lexer(exported(DATA, 'markdown')).find(({ type }) => type === 'table');
  const shown = new Map(rows.map(([name, value]) => [name.tokens[0].text, value.tokens]));
  for (const [name, value] of Object.entries(DATA)) {
    const [span, ...more] = shown.get(name);
    expect([span.type, more], JSON.stringify(value)).toEqual(['codespan', []]);
    expect(span.text.startsWith('"') ? JSON.parse(span.text) : span.text).toBe(value);
  }
});

test('Markdown names the winner and strikes out what it shadowed', () => {
  const text = exported({ LEVEL: 'info' }, 'markdown', { env: [{ name: 'LEVEL', value: 'debug' }] });
  expect(text).toMatch(
    /^\| `LEVEL` \| `debug` \| .*`Pod.json:1` \| ~~`info`~~ from `ConfigMap c` at `ConfigMap.json:1` \|$/m,
  );
});

describe.each(['markdown', 'dotenv', 'shell', 'json'])('%s', (format) => {
  test('marks an unknown part', () => {
    const env = [
      { name: 'IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
      { name: 'AT', value: '$(IP):80' },
    ];
    const text = exported({}, format, { env });
    if (format === 'json')
      expect(JSON.parse(text).env.find(({ name }) => name === 'AT').value).toEqual([
        { unknown: expect.any(String) },
        ':80',
      ]);
    else expect(text).toMatch(/‹[^›]+›:80/);
    expect(text).toContain('unknown');
  });

  test('masks a secret unless it is asked for', () => {
    const masked = exported({ DB_PASSWORD: 'hunter', HOST: 'db.internal' }, format);
    expect([masked.includes('hunter'), masked.includes(MASK), masked.includes('db.internal')]).toEqual([
      false,
      true,
      true,
    ]);
    expect(exported({ DB_PASSWORD: 'hunter' }, format, { includeSecrets: true })).toContain('hunter');
  });
});

test('a question mark stays outside the code span of a name', () => {
  expect(prose('Did you mean db.login?')).toBe('Did you mean `db.login`?');
});
