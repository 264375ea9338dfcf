export interface Thread {
  /** `https://api.github.com/repos/OWNER/NAME`. */
  readonly repository: string;
  readonly number: number;
  readonly token: string;
  /** The first line of the one comment that is kept up to date. */
  readonly marker: string;
}

interface Comment {
  readonly id: number;
  readonly body?: string;
  readonly user?: { readonly type?: string; readonly id?: number };
}

const PAGE_SIZE = 100;
const TIMEOUT_MS = 30_000;

async function request<Answer>({ token }: Thread, method: string, url: string, body?: string): Promise<Answer> {
  const response = await fetch(url, {
    method,
    headers: {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
    },
    body: body === undefined ? undefined : JSON.stringify({ body }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`GitHub answers ${method} with ${response.status}`);
  return (await response.json()) as Answer;
}

/** Anyone can write the marker, so a person's comment counts only where the token is that person's. */
async function isOwn(thread: Thread, { user }: Comment): Promise<boolean> {
  if (user?.type === 'Bot') return true;
  const url = thread.repository.replace(/\/repos\/[^/]+\/[^/]+$/, '/user');
  const owner = await request<{ id: number }>(thread, 'GET', url).catch(() => undefined);
  return owner !== undefined && owner.id === user?.id;
}

async function findComment(thread: Thread): Promise<Comment | undefined> {
  for (let page = 1; ; page += 1) {
    const url = `${thread.repository}/issues/${thread.number}/comments?per_page=${PAGE_SIZE}&page=${page}`;
    const comments = await request<Comment[]>(thread, 'GET', url);
    for (const comment of comments)
      if (comment.body?.startsWith(thread.marker) && (await isOwn(thread, comment))) return comment;
    if (comments.length < PAGE_SIZE) return undefined;
  }
}

/** Rewrites the pull request's comment. Where it has none, one is made only if the text `isWorthOne`. */
export async function keepComment(thread: Thread, text: string, isWorthOne: boolean): Promise<void> {
  const body = `${thread.marker}\n${text}`;
  const known = await findComment(thread);
  if (known && known.body !== body)
    await request(thread, 'PATCH', `${thread.repository}/issues/comments/${known.id}`, body);
  else if (!known && isWorthOne)
    await request(thread, 'POST', `${thread.repository}/issues/${thread.number}/comments`, body);
}
