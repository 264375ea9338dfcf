import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const RECORDING = new URL('answers.jsonl', import.meta.url);

/** A call's files are named for its arguments. */
const NAMING = `#!/bin/sh
call="\${0%/*}/$(printf %s "$*" | tr -c 'A-Za-z0-9=.-' _)"
`;
const ANSWERING = `cat "$call.out" && cat "$call.err" >&2 && exit "$(cat "$call.code")"\nexit 9\n`;

function install(folder, script, env = {}) {
  writeFileSync(join(folder, 'kubectl'), script);
  chmodSync(join(folder, 'kubectl'), 0o755);
  return { ...env, PATH: folder + delimiter + process.env.PATH };
}

/** An environment whose kubectl gives the recorded answers, and fails on any other call. */
export function replaying(folder) {
  for (const line of readFileSync(RECORDING, 'utf8').trim().split('\n')) {
    const { call, out, ...rest } = JSON.parse(line);
    for (const [part, text] of Object.entries({ out: out ? JSON.stringify(out) : '', ...rest }))
      writeFileSync(join(folder, `${call}.${part}`), String(text));
  }
  return install(folder, NAMING + ANSWERING);
}

/** An environment whose kubectl is the real one, and keeps each answer in the folder. */
export const recording = (folder, env) =>
  install(
    folder,
    `${NAMING}PATH="\${PATH#*:}" kubectl "$@" >"$call.out" 2>"$call.err"\necho $? >"$call.code"\n${ANSWERING}`,
    env,
  );

/** Saves what `recording` kept, less the kubeconfig's addresses and the detail of who manages which field. */
export function saveRecording(folder) {
  const read = (call, part) => readFileSync(join(folder, `${call}.${part}`), 'utf8');
  const trimmed = (key, value) => (['clusters', 'users'].includes(key) ? undefined : key.startsWith('f:') ? {} : value);
  const lines = readdirSync(folder)
    .flatMap((name) => /^(.*)\.code$/.exec(name)?.[1] ?? [])
    .sort()
    .map((call) => {
      const out = JSON.parse(read(call, 'out') || 'null', trimmed);
      return `${JSON.stringify({ call, code: Number(read(call, 'code')), err: read(call, 'err'), out })}\n`;
    });
  writeFileSync(RECORDING, lines.join(''));
}
