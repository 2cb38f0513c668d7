// The typed client, and retries.

import createClient, { type Client } from 'openapi-fetch';
import type { components, paths } from 'ordertick';

export type Schemas = components['schemas'];
export type Api = Client<paths>;

const GIVE_UP_MS = 120_000;
const ANSWER_MS = 30_000;

export function connect(baseUrl: string, token: string): Api {
  return createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
}

/** The server said no, and would say so again. Branch on `code`. */
export class Refused extends Error {
  constructor(
    readonly code: string,
    detail: string,
  ) {
    super(`${code}: ${detail}`);
  }
}

type Outcome<T> = { data?: T; error?: Schemas['Problem']; response: Response };

/** Sends until the server answers. A write must carry the same idempotency key each time. */
export async function retry<T>(send: (signal: AbortSignal) => Promise<Outcome<T>>): Promise<NonNullable<T>> {
  const giveUp = Date.now() + GIVE_UP_MS;
  for (let pause = 200; ; pause = Math.min(2 * pause, 5000)) {
    let cause: string;
    // Not AbortSignal.timeout, which would also cut off a stream that has begun.
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), ANSWER_MS);
    try {
      const { data, error, response } = await send(attempt.signal);
      if (data != null) return data;
      cause = `status ${response.status}`;
      if (![429, 502, 503, 504].includes(response.status)) {
        throw new Refused(error?.code ?? 'unexpected_reply', error?.detail ?? cause);
      }
      pause = Math.max(pause, 1000 * Number(response.headers.get('Retry-After')));
    } catch (error) {
      if (error instanceof Refused) throw error;
      cause = String(error);
    } finally {
      clearTimeout(timer);
    }
    if (Date.now() > giveUp) throw new Error(`no answer in ${GIVE_UP_MS / 1000} s: ${cause}`);
    console.error(`retrying: ${cause}`);
    await sleep(pause);
  }
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
