// Requests to the API. URLs are relative, since the server may be mounted under a prefix.

/** @import { ProblemDetails } from '../wire.js' */

const ATTEMPTS = 10;
const TIMEOUT_MS = 30_000;

export class Problem extends Error {
  /** @param {ProblemDetails} details */
  constructor(details) {
    super(details.detail);
    this.details = details;
  }

  /** Whether the same request may succeed later. */
  get passing() {
    const { status } = this.details;
    return status === 0 || status === 408 || status === 429 || status > 500;
  }
}

export class Client {
  #base;
  #token;
  #signal;
  /** How far the server's clock is ahead of ours. */
  skewMs = 0;

  /**
   * @param {string} base
   * @param {string | null} token
   * @param {AbortSignal} signal
   */
  constructor(base, token, signal) {
    this.#base = base;
    this.#token = token;
    this.#signal = signal;
  }

  /**
   * One attempt, whose body is left for the caller to read.
   * @param {string} path
   * @param {RequestInit & {headers?: Record<string, string>}} [init]
   */
  async open(path, init = {}) {
    if (this.#token && !/^[ -~]+$/.test(this.#token)) {
      throw new Problem({ status: 401, code: 'unauthorized', detail: 'that is not a token' });
    }
    const headers = { ...init.headers, ...(this.#token && { authorization: `Bearer ${this.#token}` }) };
    const response = await fetch(this.#base + path, { cache: 'no-store', ...init, headers }).catch(unreachable);
    // The header has whole seconds, so a small difference is only noise.
    const skew = Date.parse(response.headers.get('date') ?? '') + 500 - Date.now();
    this.skewMs = Math.abs(skew) > 2000 ? skew : 0;
    if (response.ok) return response;
    // A proxy's error is not a problem document.
    const body = await response.json().catch(() => ({}));
    throw new Problem({
      code: 'unknown',
      detail: `the server answered ${response.status}`,
      ...body,
      status: response.status,
    });
  }

  /**
   * @template T
   * @param {string} path
   * @param {unknown} [question] Makes it a POST that changes nothing.
   * @returns {Promise<T>}
   */
  read(path, question) {
    return this.#json(path, question === undefined ? {} : { method: 'POST', body: JSON.stringify(question) });
  }

  /**
   * Sends a change until it is answered. Every attempt has the same key, so it takes effect once.
   * @template T
   * @param {string} method
   * @param {string} path
   * @param {unknown} [body]
   * @returns {Promise<T>}
   */
  async write(method, path, body) {
    const headers = { 'content-type': 'application/json', 'idempotency-key': randomKey() };
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#json(path, { method, headers, body: JSON.stringify(body) });
      } catch (error) {
        if (!(error instanceof Problem && error.passing) || attempt === ATTEMPTS) throw error;
        await sleep(backoffMs(attempt, error), this.#signal);
        this.#signal.throwIfAborted();
      }
    }
  }

  /**
   * @param {string} path
   * @param {RequestInit & {headers?: Record<string, string>}} init
   */
  async #json(path, init) {
    const response = await this.open(path, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return response.status === 204 ? undefined : response.json().catch(unreachable);
  }
}

/** @param {string} game */
export function gamePath(game) {
  return `v1/games/${encodeURIComponent(game)}`;
}

/** @returns {never} */
export function unreachable() {
  throw new Problem({ status: 0, code: 'unreachable', detail: 'the server cannot be reached' });
}

/**
 * @param {number} attempt
 * @param {Problem} problem
 */
export function backoffMs(attempt, problem) {
  const wait = Math.min(5000, 200 * 2 ** attempt) * (0.5 + Math.random() / 2);
  return Math.max(wait, Math.min(problem.details.retry_after ?? 0, 30) * 1000);
}

/**
 * Resolves after `ms`, or as soon as `signal` aborts.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : ms);
    signal.addEventListener('abort', wake);
  });
}

// crypto.randomUUID needs a secure context, which plain http on a LAN is not.
function randomKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
