import { describe, expect, test } from 'vitest';
import { applyFix, resolve } from '../../src/index.ts';

const BASE = `apiVersion: v1
kind: ConfigMap
metadata:
  name: cfg
data:
  REDIS_PORT: "6379"
  GREETING: hello world
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  selector:
    matchLabels:
      app: api
  template:
    metadata:
      labels:
        app: api
    spec:
      containers:
        - name: app
          image: x:1
          envFrom:
            - configMapRef:
                name: cfg
          env:
            - name: LOG_LEVEL
              value: "info"
            - name: URL
              value: redis://r:$(REDIS_PORT)
`;

const reportOn = (text) => resolve({ files: { 'app.yaml': text } });
const tableOf = ({ containers }) =>
  containers.map(({ id, status, env }) => [id, status, env.map(({ name, value }) => [name, value])]);
const each = (prefix, text = BASE) => text.replace(/^(?=.)/gm, prefix);
const [CONFIG, DEPLOYMENT] = BASE.split('---\n');
const HELM = 'NAME: r\nLAST DEPLOYED: Mon Jan  6 10:00:00 2025\nNAMESPACE: shop\nSTATUS: deployed\n';
const VALUES = 'USER-SUPPLIED VALUES:\nnull\n\nCOMPUTED VALUES:\nenv:\n- name: FROM_VALUES\n  value: x\n\n';
const MANIFEST = `HOOKS:\nMANIFEST:\n---\n# Source: c/templates/a.yaml\n${BASE}\nNOTES:\n1. Run:\n  export A=$(kubectl get pods)\n`;

describe('text from a terminal or a chat gives the clean text’s table', () => {
  const prompts = [
    '$ ',
    '% ',
    'me@box:~/shop$ ',
    '(base) me@box:~$ ',
    '[me@box shop]$ ',
    'me@box shop % ',
    'bash-5.2$ ',
    '➜  shop git:(main) ✗ ',
    'shop on  main [!]\n❯ ',
    '┌──(me㉿box)-[~]\n└─$ ',
    'PS C:\\Users\\me> ',
    'C:\\shop>',
    ' me@box \ue0b0 ~/shop \ue0b0 ',
    '[10:32:01] me@box:~/shop$ ',
    'me [ ~ ]$ ',
    'controlplane ~ ➜  ',
    'box% ',
    '> ',
    '<shop|main> :) $ ',
    'root@box:/# ',
    '~/shop $ ',
  ];
  test.each([
    ...prompts.map((prompt) => [`the prompt ${prompt}`, `${prompt}kubectl get cm,deploy -o yaml\n${BASE}${prompt}`]),
    [
      'a prompt between two outputs',
      `$ kubectl get cm -o yaml\n${CONFIG}$ kubectl get deploy \\\n  -o yaml\n${DEPLOYMENT}`,
    ],
    ['another command’s output', `$ kubectl get pods\nNAME  READY\napi   1/1\n$ cat app.yaml\n${BASE}`],
    ['kubectl’s warning', `Warning: v1 Endpoints is deprecated in v1.33+\n${BASE}`],
    [
      'klog’s line and an error',
      `W0106 10:00:00.1   42 gcp.go:120] WARNING: old\n${BASE}Error from server (NotFound): secrets "a" not found\n`,
    ],
    ['a heredoc', `cat <<'EOF' | kubectl apply -f -\n${BASE}EOF\n`],
    ['a typed heredoc', `$ kubectl apply -f - <<"END"\n${each('> ')}> END\ndeployment.apps/api created\n`],
    ['an indented heredoc', `kubectl apply -f - <<-'EOF'\n${each('\t')}\tEOF\n`],
    ['fences', `\`\`\`yaml\n${BASE}\`\`\`\n`],
    [
      'fences in prose',
      `Here is mine:\n\n\`\`\`\n${CONFIG}\`\`\`\nAnd: this\n~~~yml\n${DEPLOYMENT}~~~\n\`\`\`sh\nkubectl apply -f .\n\`\`\`\nAny idea?`,
    ],
    ['fences in a list', `1. Apply:\n\n${each('   ', `\`\`\`yaml\n${BASE}\`\`\`\n`)}`],
    ['a chat’s fences', `\`\`\`${BASE.trimEnd()}\`\`\``],
    ['only the closing fence', `${BASE}\`\`\`\n`],
    ['an indent', each('    ')],
    ['an indent that the first line lacks', each('    ').trimStart()],
    ['a quotation', each('> ')],
    ['helm install --dry-run --debug', `install.go:222: [debug] Original chart version: ""\n${HELM}${MANIFEST}`],
    ['helm get all', `$ helm get all r\n${HELM}${VALUES}${MANIFEST}`],
    ['CRLF', `\uFEFF$ kubectl get all -o yaml\n${BASE}$ `.replaceAll('\n', '\r\n')],
  ])('%s', (_, text) => {
    const report = reportOn(text);
    expect(tableOf(report)).toEqual(tableOf(reportOn(BASE)));
    expect(report.findings.map(({ rule, severity }) => [rule, severity])).toEqual([['text-set-aside', 'info']]);
    const { line, column, endColumn } = report.containers[0].env.find(({ name }) => name === 'LOG_LEVEL').winner;
    expect(text.split('\n')[line - 1].slice(column - 1, endColumn - 1)).toBe('"info"');
  });
});

test('a fence, a prompt and a heredoc inside a value stay there', () => {
  const script = '```\n$ cat <<EOF\nWarning: x\nEOF\n```\n';
  const text = `$ cat app.yaml\n${BASE.replace('hello world\n', `|\n${each('    ', script)}`)}`;
  expect(reportOn(text).containers[0].env.find(({ name }) => name === 'GREETING').value).toBe(script);
});

test('one indented document is what kubectl takes, and gets no note', () => {
  expect(reportOn(each('  ', CONFIG)).findings).toEqual([]);
});

test('a heredoc without quotes says that the shell gets there first', () => {
  expect(reportOn(`kubectl apply -f - <<EOF\n${BASE}EOF`).findings[0]).toMatchObject({
    rule: 'heredoc-expands',
    line: 33,
  });
  const escaped = reportOn(`kubectl apply -f - <<EOF\n${BASE.replace('$(', '\\$(')}EOF`);
  expect([tableOf(escaped), escaped.findings.length]).toEqual([tableOf(reportOn(BASE)), 1]);
});

test('Helm’s namespace holds for the objects that name none', () => {
  const { containers } = reportOn(HELM + MANIFEST.replace('name: cfg\n', 'name: cfg\n  namespace: shop\n'));
  expect([containers[0].namespace, containers[0].env[0].value]).toEqual(['shop', '6379']);
});

test.each([
  ['no-break spaces', BASE.replace(/^ +/gm, (indent) => '\u00a0'.repeat(indent.length)), 'no-break'],
  ['one no-break space', BASE.replace('  name: cfg', '\u00a0\u00a0name: cfg'), 'no-break'],
  ['a no-break space behind a key', BASE.replace('name: cfg', 'name:\u00a0cfg'), 'no-break'],
  ['curly quotes', BASE.replace(/"(\w+)"/g, '“$1”'), 'curly'],
])('%s are named, and their fixes give the clean text', (_, text, words) => {
  let files = { 'app.yaml': text };
  expect(resolve({ files }).findings[0].summary).toContain(words);
  for (let round = 0; round < 2; round += 1) {
    const fix = resolve({ files }).findings[0]?.fixes[0];
    if (fix) files = applyFix(files, fix);
  }
  expect(files['app.yaml']).toBe(BASE);
});

test('the output of kubectl describe gets the right command', () => {
  const text =
    '$ kubectl describe pod\nName:         api-x7k2p\nNamespace:    shop\nLabels:       app=api\nContainers:\n  app:\n    Image:  x:1\n';
  expect(reportOn(text).findings).toMatchObject([
    { rule: 'describe-output', line: 2, remedy: expect.stringContaining('kubectl get pod api-x7k2p -n shop -o yaml') },
  ]);
});

const CLIENT = 'apiVersion: v1\nkind: Pod\nmetadata: {name: client}\nspec: {containers: [{name: c, image: c}]}\n';

test.each([
  [
    'sentences without fences',
    `Here is my config:\n\n${CONFIG}\nAnd the workload:\n\n${DEPLOYMENT}\nWhy does it fail?\n`,
  ],
  ['sentences round an indented block', `Why does it fail?\n\n${each('    ')}\nThanks!\n`],
  ['a chat’s code heading', `yaml\nCopy code\n${BASE}`],
  ['fences inside a sentence', `look \`\`\`${BASE.trimEnd()}\`\`\` thanks`],
  ['Jira’s fences', `See\n{code:yaml}\n${BASE}{code}\n`],
  ['a heredoc for another program', `envsubst <<'EOF' | kubectl apply -f -\n${BASE}EOF\n`],
  ['PowerShell’s here-string', `@'\n${BASE}'@ | kubectl apply -f -\n`],
  ['a prompt on the last line of a file', `me@box:~$ cat app.yaml\n${BASE.trimEnd()}me@box:~$ `],
  [
    'helm’s warnings',
    `coalesce.go:286: warning: cannot overwrite table with non table for a.env (map[])\n---\n${BASE}`,
  ],
  ['a heredoc in a chart’s notes', `${HELM}${MANIFEST}kubectl apply -f - <<EOF\n${CLIENT}EOF\n`],
  ['a fence in a chart’s notes', `${HELM}${MANIFEST}\`\`\`\n${CLIENT}\`\`\`\n`],
  ['a file printed after a chart’s notes', `${HELM}${MANIFEST.replace(`${CONFIG}---\n`, '')}$ cat cfg.yaml\n${CONFIG}`],
])('%s', (_name, text) => {
  const report = reportOn(text);
  expect(tableOf(report)).toEqual(tableOf(reportOn(BASE)));
  expect(report.findings.map(({ rule }) => rule)).toEqual(['text-set-aside']);
  const { line } = report.containers[0].env.find(({ name }) => name === 'LOG_LEVEL').winner;
  expect(text.split('\n')[line - 1]).toContain('"info"');
});

test.each([
  ['a value that lost its indent', BASE.replace('hello world', 'hello\nwide world'), 'colon'],
  ['a first line without its colon', BASE.replace('apiVersion: v1', 'apiVersion v1'), 'colon'],
  ['a curly closing quote', BASE.replace('"info"', '"info”'), 'curly'],
  ['a curly opening quote', BASE.replace('"info"', '“info"'), 'curly'],
  ['colour codes', BASE.replace(/^( *)(\w+):/gm, '$1\u001b[36m$2\u001b[0m:'), 'colour code'],
  ['an en dash', BASE.replace('- name: URL', '– name: URL'), 'typographic dash'],
  ['an invisible character in a name', BASE.replace('LOG_LEVEL', '\u200bLOG_LEVEL'), 'U+200B'],
  [
    'indented output of describe',
    each('    ', 'Name:   api\nNamespace:  shop\nLabels:  a=b\nAnnotations:  a: 1\nStrategyType:  Recreate\n'),
    'get deployment api -n shop',
  ],
])('%s is named', (_name, text, words) => {
  const [first] = reportOn(text).findings;
  expect([first.severity === 'info', first.message]).toEqual([false, expect.stringContaining(words)]);
});
