import { guessed, type Hit, hitsAround, namedHits } from './hit.ts';

/** A word of a command line, without its quotes. */
export interface CommandWord {
  readonly text: string;
  readonly start: number;
}

/**
 * Programs that take a password without saying so. `before` matches the end of the words in front of it, joined by
 * spaces; `skip` matches the start of the word that is not yet the password.
 */
const PROGRAMS: readonly { program: RegExp; before?: RegExp; skip?: RegExp }[] = [
  { program: /^(?:curl|etcdctl|https?|xh)$/, before: / (?:-[a-zA-Z]{0,5}[uU]|--(?:proxy-)?user|-a)$/, skip: /^[^:]*:/ },
  { program: /^(?:curl|etcdctl)$/, skip: /^(?:-u|--(?:proxy-)?user=)[^:]*:/ },
  { program: /^(?:mysql|mariadb|mongo|sshpass)/, skip: /^-p(?=[^\s-])/ },
  { program: /^(?:redis|valkey|keydb)(?:-cli|-benchmark)?$/, before: / (?:-a|AUTH)$/ },
  {
    program: /^(?:mongo\w*|cqlsh|cypher-shell|sshpass|rabbitmqadmin|beeline|login|influx|mycli|couchbase-cli|useradd)$/,
    before: / -p$/,
  },
  { program: /^(?:sqlcmd|bcp|[io]sql|tsql|mssql-cli|mosquitto_\w+|ipmitool|(?:un)?zip)$/, before: / -P$/ },
  { program: /^(?:sqlcmd|bcp)$/, skip: /^-P(?=\S)/ },
  { program: /^(?:ldap\w+|vsql)$/, before: / -w$/ },
  { program: /^(?:sqlplus|sqlldr|rman|(?:exp|imp)dp)$/, skip: /^\w+\/(?=[^/]+$)/ },
  { program: /^rabbitmqctl$/, before: / (?:add_user|change_password|authenticate_user) \S+$/ },
  { program: /^htpasswd$/, before: / (?:-(?=\w*n)\w*b\w*|-(?!\w*n)\w*b\w* \S+) \S+$/ },
  { program: /^mc$/, before: / (?:alias set|host add) \S+ \S+ \S+$/ },
  { program: /^openssl$/, skip: /^pass:/ },
  { program: /^openssl$/, before: / -k$/ },
  { program: /^influx$/, before: / -t$/ },
  { program: /^(?:vault|bao)$/, before: / (?:login|unseal)$/, skip: /^(?![-\w]+=|-$)/ },
  { program: /^(?:mysqladmin|mariadb-admin|neo4j-admin|grafana(?:-cli)?)$/, before: / (?:(?:re)?set-\w+-)?password$/ },
  { program: /^(?:redis|valkey|keydb)/, before: / auth-pass \S+$/ },
  { program: /^db2$/, before: / using$/i },
  { program: /^smbclient$/, before: / -U$/, skip: /^[^%]*%/ },
  { program: /^lftp$/, before: / -u$/, skip: /^[^,]*,/ },
  { program: /^snmp\w+$/, before: / -[AXc]$/ },
  { program: /^secret$/, skip: /^--from-literal=[^=]+=/ },
  { program: /^secret$/, before: / --from-literal$/, skip: /^[^=]+=/ },
];
const NAMES_PROGRAM = new RegExp(PROGRAMS.map(({ program }) => program.source).join('|'));
export const ANY_PROGRAM =
  /curl|etcdctl|http |mysql|mariadb|mongo|redis|valkey|keydb|sql|cypher|rabbitmq|beeline|login|influx|mycli|bcp|mosquitto_|ipmi|ldap|rman|pdp|mc |cqlsh|couchbase|useradd|zip |openssl|vault |bao |db2 |smbclient|lftp|snmp/;

const FLAG = /^--?[A-Za-z][\w.-]*$/;
const LOOKS_BACK = 6;

/** The secrets among the words of one command, by the index of the word and with offsets in it. */
export function commandHits(words: readonly string[]): Map<number, readonly Hit[]> {
  const found = new Map<number, readonly Hit[]>();
  const rules = new Set<(typeof PROGRAMS)[number]>();
  for (let index = 0; index < words.length; index += 1) {
    const word = words[index] ?? '';
    const flag = words[index - 1] ?? '';
    const isFlag = /^--|^-\w{1,3}$/.test(word);
    // As in `aws configure set NAME VALUE`.
    const isNamed = FLAG.test(flag) || (/^set$/i.test(words[index - 2] ?? '') && !/^for$|^=/i.test(word));
    const named = isNamed && !isFlag ? namedHits(flag, word) : [];
    if (named.length > 0) found.set(index, named);
    for (const { before, skip } of named.length > 0 ? [] : rules) {
      if (before && (isFlag || !before.test(` ${words.slice(Math.max(0, index - LOOKS_BACK), index).join(' ')}`)))
        continue;
      const from = skip ? skip.exec(word)?.[0].length : 0;
      if (from === undefined || /^["']?\$(?:\(<|\{?[a-z]+_[a-z_]+\}?["']?$)/.test(word.slice(from))) continue;
      const verdict = guessed('a password in a command', FLAG.test(flag) && before ? flag : undefined);
      found.set(index, hitsAround(word, verdict, from));
    }
    if (word.length > 128 || word.startsWith('-')) continue;
    const program = word.slice(word.lastIndexOf('/') + 1);
    if (!NAMES_PROGRAM.test(program)) continue;
    for (const rule of PROGRAMS) if (rule.program.test(program)) rules.add(rule);
  }
  return found;
}

/** A word with its quoted parts, or what ends a command. The next line may go on with it, as the items of a list do. */
const TOKEN = /(?:"(?:[^"\\\n]|\\.){0,4096}"|'[^'\n]{0,4096}'|[^\s"';|&[\]])+|[;|&]|(?<!\\)\n(?![ \t]*[-"'])/g;

/** The commands of a script, or of a list that is written as text. */
export function commandsIn(text: string): CommandWord[][] {
  const commands: CommandWord[][] = [[]];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (/^[;|&\n]$/.test(token)) commands.push([]);
    if (/^[-,\\;|&\n]$/.test(token)) continue;
    // Compact JSON has no space between the items.
    const items = /^"[^"]*","/.test(token) ? token.matchAll(/"(?:[^"\\]|\\.)*"/g) : [{ 0: token, index: 0 }];
    for (const { 0: item, index: offset } of items) {
      const quoted = /^(["'])(.*)\1,?$/.exec(item)?.[2];
      const word = { text: quoted ?? item.replace(/,$/, ''), start: index + offset + Number(quoted !== undefined) };
      commands.at(-1)?.push(word);
    }
  }
  return commands;
}
