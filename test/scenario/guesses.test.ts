import { expect, test } from 'vitest';
import { resolve } from '../../src/engine/resolve.ts';
import { maskReport } from '../../src/scenario/mask.ts';
import { prepareShare } from '../../src/scenario/share.ts';
import { object, pod, write } from './plants.ts';

/** Made of words, so that only what stands around it can mark it. */
const SECRET = 'hunterpony';

const withContainer = (container, ...more) => write({ files: { 'app.yaml': [pod(container), ...more] } });
const variable = (name, value) => withContainer({ env: [{ name, value }] });
const linesOf = (text) => text.trim().split('\n');

function leaks(scenario, secret = SECRET) {
  return JSON.stringify([prepareShare(scenario).scenario, maskReport(resolve(scenario))]).includes(secret);
}

test('a name marks a secret', () => {
  const names =
    `DBPASS STRIPE_KEY ADMIN_PW REDIS_AUTH GITHUB_PAT PGPASSWORD MYSQL_PWD DB_PSW dbPassword PRIVKEY TOTP_SEED
    SECRET_KEY_BASE LDAP_BINDPW RABBITMQ_ERLANG_COOKIE Smtp__Password AUTH_HEADER_VALUE PEPPER ACCESS_CODE`.split(
      /\s+/,
    );
  expect(names.filter((name) => leaks(variable(name, SECRET)))).toEqual([]);
});

test('so does one with a slip of the keyboard', () => {
  const names =
    `DB_PASWORD DB_PSSWORD DB_PSASWORD DB_PASWSORD DB_PASSWROD DB_PASSOWRD DB_PASSWODR DB_PASSSWORD adminPasword
    APP_SECERT APP_SERCET APP_SCRET APP_SECRTE API_TOEKN API_TKOEN API_TOKN API_TOKNE API_KYE`.split(/\s+/);
  expect(names.filter((name) => leaks(variable(name, SECRET)))).toEqual([]);
  expect(['TIME_TAKEN', 'SWORD', 'STATUS_CODE'].filter((name) => !leaks(variable(name, SECRET)))).toEqual([]);
});

test('a command that reads its password from a file has none to hide', () => {
  const script = 'PGPASSWORD="${PGPASSWORD:-$(< "$PGPASSWORD_FILE")}" pg_dumpall';
  expect(prepareShare(withContainer({ command: ['sh', '-c', script] })).items).toEqual([]);
});

test('a command marks its password', () => {
  const commands = linesOf(`
redis-server --requirepass @@
redis-cli CONFIG SET requirepass @@
curl -sSfu admin:@@ http://x
curl -H "Authorization: token @@" http://x
mysql -uroot -p@@ db
mysqladmin -u root password @@
psql "host=db password=@@ user=x"
mongosh -u root -p @@
cqlsh -u root -p @@
sqlcmd -S x -U sa -P @@
sqlplus scott/@@@db
neo4j-admin set-initial-password @@
vault login @@
flags=$flags" --pass @@"
aws configure set aws_secret_access_key @@
kubectl create secret generic a --from-literal=k=@@
echo @@ | docker login --password-stdin
echo "root:@@" | chpasswd`);
  const run = (command) => withContainer({ command: ['sh', '-c', command.replace('@@', SECRET)] });
  expect(commands.filter((command) => leaks(run(command)))).toEqual([]);
});

test('configuration text marks its password', () => {
  const texts = linesOf(`
<password>@@</password>
<property value="@@" name="password"/>
<add name="Db" connectionString="Server=x;User Id=a;Password=@@;"/>
requirepass @@ # for production
sentinel auth-pass main @@
user default on >@@ ~* +@all
CREATE USER 'a'@'%' IDENTIFIED BY '@@';
ALTER USER a WITH PASSWORD↵  '@@';
SET PASSWORD FOR 'a'@'%' = '@@';
define( 'AUTH_KEY',         '@@' );
new PDO('mysql:host=x', 'root', '@@');
url=jdbc:oracle:thin:a/@@@h:1521/x
url=jdbc:sqlserver://h;password={@@};
db.password : @@
secret_key = """@@"""
{"auths":{"r":{"auth":"@@"}}}
kind: Config↵users:↵- name: a↵  user:↵    client-key-data: @@
proxy_set_header X-Api-Key @@;
{default_pass, <<"@@">>}
db:5432:*:app:@@`);
  const held = (text) =>
    withContainer(
      { envFrom: [{ configMapRef: { name: 'c' } }] },
      object('ConfigMap', 'c', { data: { FILE: `${text.replace('@@', SECRET).replaceAll('↵', '\n')}\n` } }),
    );
  expect(texts.filter((text) => leaks(held(text)))).toEqual([]);
});

test('a vendor’s token is known by its form', () => {
  const body = 'a1B2c3D4e5F6'.repeat(3);
  const starts = ['ghp_', 'glpat-', 'sk_live_', 'AIza', 'hf_', 'npm_', 'hvs.', 'gsk_', 'https://hc-ping.com/'];
  expect(starts.filter((start) => leaks(variable('X', start + body), body))).toEqual([]);
});

test('a number, a switch, a path, a plain URL and a pointer to a secret stay', () => {
  const settings = `TOKEN_URL=https://a/oauth/token PROXY_PASS=backend PASSWORD_MIN_CHARS=12 PASSWORD_ITERATIONS=600000
    PASSWORD_HASHER=argon2 SECRETS_BACKEND=vault MAX_TOKENS=4096 AUTH=none CLIENT_AUTH=need ALLOW_EMPTY_PASSWORD=yes
    TLS_KEY=/etc/tls/tls.key PRIVATE_KEY=classpath:key.pem KMS_KEY=alias/shop SESSION_COOKIE=sid AWS_SECRET_ID=prod/db
    checksum/secret=a5c147bda3042e9e API_TOKEN={{API_TOKEN}} DB_PASSWORD=vault:secret/data/db#password`.split(/\s+/);
  const env = settings.map((each) => ({ name: each.split('=')[0], value: each.split('=')[1] }));
  const scenario = withContainer({ env });
  expect(prepareShare(scenario).lines).toEqual([]);
  expect(resolve(scenario).containers[0].env.filter(({ secret }) => secret)).toEqual([]);
});

test('a script that reads a secret from a file stays whole', () => {
  const script =
    'db_pass="${DB_PASS:-}"\nexport DB_PASSWORD="$(< "${DB_PASSWORD_FILE}")"\n# Start the server.\nTOKEN=$(cat /run/token) serve\nmysql -p"${db_pass}"\n';
  expect(prepareShare(withContainer({ command: ['sh', '-c', script] })).items).toEqual([]);
});

test('a plain variable of the shell that builds is shown in the table, and stays out of a link', () => {
  const generator = { resources: ['app.yaml'], configMapGenerator: [{ name: 'c', envs: ['x.env'] }] };
  const reader = pod({ envFrom: [{ configMapRef: { name: 'c' } }] });
  const scenario = write({
    files: { 'kustomization.yaml': [generator], 'x.env': 'TAG\n', 'app.yaml': [reader] },
    settings: { kustomize: '4.5.7', buildEnv: { TAG: 'v2' } },
  });
  expect(maskReport(resolve(scenario)).containers[0].env.find(({ name }) => name === 'TAG').value).toBe('v2');
  expect(prepareShare(scenario).scenario.settings.buildEnv).toEqual({ TAG: 'REDACTED-1' });
});

test('a comment that mentions the header of a private key stays', () => {
  const text =
    '# It should start with\n# -----BEGIN RSA PRIVATE KEY-----\n# and belong to the host below.\nhost: shop\n';
  expect(prepareShare({ files: { 'values.yaml': text } }).lines).toEqual([]);
});

test('a secretKey that names a key of a Secret stays, and one beside an accessKey goes', () => {
  const share = (more) =>
    prepareShare({ files: { 'values.yaml': `s3: {secretName: s3, secretKey: AWS_KEY${more}}\n` } });
  expect(share('').items).toEqual([]);
  expect(share(', accessKey: ""').items).toMatchObject([{ name: 'secretKey', hidden: true }]);
});

test('a value that a chart computes from others stays', () => {
  const text = `password: '{{ htpasswd .Values.user (required "It is needed." .Values.login) }}'\n`;
  expect(prepareShare({ files: { 'values.yaml': text } }).lines).toEqual([]);
});

test('a random-looking word of a script is left in, and listed as doubtful', () => {
  const { items } = prepareShare(withContainer({ command: ['sh', '-c', 'connect Zq7vKx2Lw9Rt to the shop'] }));
  expect(items).toMatchObject([{ level: 'doubtful', hidden: false, excerpt: 'Zq7vKx2Lw9Rt' }]);
});
