// The socket client of the opencode and DeepSeek Harness plugins.
// seekd connect installs this file and replaces it on every update.

import { execFile } from "node:child_process";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";

const binary = "seekd"; // seekd:binary

/** A search gives up after this many seconds: before its host would, after its engine would. */
const defaultTimeout = 55;

/** Our own, since the global one may be set to go through a proxy. It holds no process open. */
const agent = new Agent({ keepAlive: true });

/** The system errors that mean that the daemon has left, or is leaving. */
const gone = new Set(["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE", "FailedToOpenSocket"]);

/**
 * @typedef {{socket: string, variables?: string}} Daemon What seekd start prints.
 * @typedef {{url: string, title: string, snippet: string, publishedDate?: string}} Row
 * @typedef {Row & {query: string, ageSeconds: number}} RecalledRow
 * @typedef {{id: string, configured: boolean}} Engine
 *
 * @typedef {object} Reply
 * @property {{status: string, ageSeconds: number, query?: string}} cache
 * @property {{results: Row[]}} data
 * @property {string[]} [warnings]
 *
 * @typedef {{signal?: AbortSignal, timeout?: number}} Bounds The timeout is in seconds.
 */

/** A failure whose message is written for the model or the person. */
export class SeekdError extends Error {
  /**
   * @param {string} message
   * @param {string} [code] The daemon's errorCode.
   */
  constructor(message, code) {
    super(`seekd: ${message}`);
    this.code = code;
  }
}

/** A Client finds or starts the daemon on first use, and again if it has gone. */
export class Client {
  /** @type {Daemon | undefined} */
  #daemon;
  #options;

  /** @param {import("./options.js").Options} options */
  constructor(options) {
    this.#options = options;
  }

  /**
   * Searches the web. The fields of the request beat the plugin's options.
   * @param {{query: string, session?: string, limit?: number, lang?: string, tbs?: string, cache?: string}} fields
   * @param {AbortSignal} [signal]
   * @returns {Promise<Reply>}
   */
  search(fields, signal) {
    const { limit, lang, tbs, engine, allowStale, similar } = this.#options;
    const given = Object.entries(fields).filter(([, value]) => value != null && value !== "");
    const body = { limit, lang, tbs, engine, allowStale, similar, ...Object.fromEntries(given) };
    return this.call("/v1/search", body, { signal });
  }

  /**
   * Searches the cache.
   * @param {{query: string, limit?: number}} fields
   * @param {AbortSignal} [signal]
   * @returns {Promise<RecalledRow[]>}
   */
  async recall({ query, limit }, signal) {
    return (await this.call("/v1/recall", { query, limit }, { signal })).data.results;
  }

  /**
   * Posts body to a route, or gets the route if there is none. It rejects with
   * the signal's own reason if the caller aborts, and else with a SeekdError.
   * @param {string} route
   * @param {object | undefined} body
   * @param {Bounds} [bounds]
   * @returns {Promise<any>}
   */
  async call(route, body, { signal, timeout = this.#options.timeout ?? defaultTimeout } = {}) {
    const deadline = AbortSignal.timeout(Math.ceil(timeout * 1000));
    const either = signal ? AbortSignal.any([signal, deadline]) : deadline;
    const attempt = async () => {
      this.#daemon ??= JSON.parse(await this.run(["start", "--auto", "--json"], either));
      return exchange(/** @type {Daemon} */ (this.#daemon), route, body, either);
    };
    try {
      return await attempt().catch((error) => {
        if (either.aborted || !gone.has(error.code)) throw error;
        this.#daemon = undefined;
        return attempt();
      });
    } catch (error) {
      signal?.throwIfAborted();
      if (deadline.aborted) throw new SeekdError(`no answer in ${timeout} s`, "timeout");
      if (error instanceof SeekdError) throw error;
      throw new SeekdError(`cannot talk to the daemon (${error}); run seekd doctor`);
    }
  }

  /**
   * Runs the seekd program, with no shell, and returns what it printed.
   * @param {string[]} args
   * @param {AbortSignal} [signal]
   * @returns {Promise<string>}
   */
  run(args, signal = AbortSignal.timeout(defaultTimeout * 1000)) {
    const { socket } = this.#options;
    const env = { ...process.env, ...(socket && { SEEKD_SOCKET: socket }) };
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      execFile(binary, args, { env, signal }, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const missing = error.code === "ENOENT" && `${binary} is missing; install seekd and run seekd connect again`;
        reject(new SeekdError(missing || stderr.trim().replace(/^seekd: /, "") || stdout.trim() || error.message));
      }).stdin?.end();
    });
  }
}

/**
 * @param {Daemon} daemon
 * @param {string} path
 * @param {object | undefined} body
 * @param {AbortSignal} signal
 */
async function exchange({ socket, variables }, path, body, signal) {
  /** @type {import("node:http").IncomingMessage} */
  const response = await new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const headers = { "Content-Type": "application/json", ...(variables && { "Seekd-Variables": variables }) };
    request({ socketPath: socket, agent, method: body ? "POST" : "GET", path, headers, signal }, resolve)
      .on("error", reject)
      .end(JSON.stringify(body));
  });
  const reply = JSON.parse(await text(response));
  if (response.statusCode === 200) return reply;
  const wait = reply.retryAfterSeconds ? ` (retry in ${reply.retryAfterSeconds} s)` : "";
  throw new SeekdError(`${reply.error ?? `HTTP ${response.statusCode}`}${wait}`, reply.errorCode);
}
