/** What stands in front of the cursor in the usual shells. Each is followed by a command, or by nothing. */
const PROMPTS = [
  // A bare sign, and the second line of starship, pure, Powerlevel10k and Kali.
  /(?:[╰└][─-]+ ?)?[$%❯➜λ»›](?= |$)/,
  /[╰└]─+[>#]?(?= |$)/,
  /\/ ?#(?= |$)/,
  // bash, zsh and fish: `me@host:~/shop$`, `[me@host shop]#`, `me@host shop %`, `me@host ~/shop (main)>`.
  /\[?[\w.-]+@[\w.-]+[:\s][^=\n]{0,120}?[$#%>](?= |$)/,
  /[\w.-]+:\S+ [\w.-]+\$(?= |$)/,
  /\S{0,20}sh-[\d.]+[$#](?= |$)/,
  /[~/][^\s=]{0,120}(?: \([^()\n]{1,80}\))? ?[$#%>❯](?= |$)/,
  // A host or a folder alone, as in zsh's default, Azure's Cloud Shell and the training sites: `host%`, `me [ ~ ]$`.
  /[A-Za-z][\w.-]*(?: ~| \[[^\]\n]{1,120}\])? ?[$%➜](?= |$)/,
  /I have no name!@/,
  // Themes that draw with Powerline's arrows.
  / ?[^\s=][^=\n]{0,200}\ue0b0/,
  // Git Bash, and the first line of the prompts that have two.
  /[\w.-]+@[\w.-]+ (?:MINGW|MSYS|UCRT)\w* /,
  /[╭┌]─/,
  // PowerShell and cmd.
  /(?:PS )?[A-Z]:\\[^>=\n]{0,200}>|PS [~/][^>=\n]{0,200}>|PS>/,
].map(({ source }) => source);

/** conda, a virtual environment, kube-ps1 and a clock each put a word in brackets in front. */
const PROMPT = new RegExp(String.raw`^(?:(?:\([^()\n]{1,80}\)|\[[\d:. /-]{4,24}\]) ?){0,3}(?:${PROMPTS.join('|')})`);

/** A key at the top of a document. No prompt begins so, although a value may hold what looks like one. */
const KEY = /^["']?[\w./-]+["']?:(?:\s|$)/;
const COMMAND = '(?:sudo |microk8s[ .]|minikube )?(?:kubectl|k|oc|helm|kustomize|cat|type)(?: |$)';
const BEFORE_COMMAND = new RegExp(String.raw`^(?![\s#-])([^=\n]{0,200}?[$%#>\u276f\u279c] ?) ?(?=${COMMAND})`);

/** The prompt of any theme, known by the command that stands behind it. */
export const promptBeforeCommand = (line: string): string | undefined =>
  KEY.test(line) ? undefined : BEFORE_COMMAND.exec(line)?.[1]?.trimEnd();

export const isPrompt = (line: string): boolean =>
  (PROMPT.test(line) && !KEY.test(line)) || promptBeforeCommand(line) !== undefined;

/** Ends as a prompt does, or has the signs that themes draw. */
export const mayBePrompt = (line: string): boolean => /^[^\s<].*[$#%>] ?$|[\u2190-\u2bff\ue000-\uf8ff]/.test(line);

/** starship and its kin print the folder and the branch on a line of their own, above a bare `❯`. */
export const isAbovePrompt = (line: string, next: string | undefined): boolean =>
  next !== undefined &&
  /^[❯➜λ](?: |$)/.test(next) &&
  /^[^\s#-]/.test(line) &&
  !/^[^\s=]+=|^[\w"'./-]+:(?: |$)/.test(line);

const MESSAGE =
  /^(?:(?:Warning|WARNING|error|Error|Error from server(?: \(\w+\))?): |[WEIF]\d{4} [\d:.]+ +\d+ \S+\] |Defaulted container "|Defaulting container name to |Use 'kubectl describe |command terminated with exit code \d+|kubectl exec \[POD\] |Unable to use a TTY |If you don't see a command prompt|pod "[^"]+" deleted|No resources found|# Warning: |\w+\.go:\d+: |To learn more, consult |Session ended, resume using |\^C$|(?:time=\S+ )?level=(?:DEBUG|INFO|WARN|ERROR) msg=|Pulled: |Digest: sha256:|Release "[^"]+" (?:has been|does not exist)|Flag --\S+ has been deprecated)/;

/** True for what kubectl and helm print beside their output. */
export const isProgramMessage = (line: string): boolean => MESSAGE.test(line);
