// The web tools of the opencode plugin, in a form that suits both versions.

import { pageText, recallText, searchText } from "./format.js";
import { periods } from "./options.js";

/** @import { Client } from "./client.js" */
/** @import { Options } from "./options.js" */

/**
 * @typedef {object} Call
 * @property {string} session
 * @property {string} directory The session's folder.
 * @property {AbortSignal} signal
 * @property {(resource: string) => Promise<void>} ask Rejects unless the tool's permission is given.
 *
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} description
 * @property {Record<string, {type: string} & Record<string, unknown>>} properties The JSON Schema of each argument.
 * @property {string[]} required
 * @property {string} permission The name of its rule in opencode's config.
 * @property {(args: any, call: Call) => Promise<string>} run
 */

/** @param {string} description */
export const string = (description) => ({ type: "string", description });
/** @param {string} description */
export const integer = (description) => ({ type: "integer", description });
/** @param {string} description */
export const boolean = (description) => ({ type: "boolean", description });

export const period = { ...string("Only from the past hour, day, week, month or year"), enum: periods };

/** @param {string} description */
const list = (description) => ({ type: "array", items: { type: "string" }, description });

const budgetProperties = {
  snippetLength: integer("Characters of each snippet; default 300, up to 4000"),
  maxTokens: integer("Bound on the whole reply; default 10000"),
};

const staleAdvice = "To get it, repeat the call with allowStale: true.";

/**
 * Fills in the arguments that size a list of results.
 * @param {{snippetLength?: number, maxTokens?: number}} args
 * @param {Options} options
 */
export function budget(args, options) {
  const maxTokens = Math.max(args.maxTokens || 10_000, 100);
  return { maxTokens, snippetLength: Math.min(args.snippetLength || options.snippetLength || 300, maxTokens) };
}

/**
 * Returns the arguments that a tool declares, without the empty ones. Models also
 * send numbers, booleans and lists as strings, and those are converted.
 * @param {Tool} tool
 * @param {Record<string, unknown>} given
 */
export function toolArguments({ properties }, given) {
  const args = Object.entries(properties).map(([name, { type }]) => [name, coerce(given[name], type)]);
  return Object.fromEntries(args.filter(([, value]) => value != null && String(value) !== ""));
}

/**
 * @param {unknown} value
 * @param {string} type
 */
function coerce(value, type) {
  if (typeof value !== "string" || type === "string") return value;
  try {
    return JSON.parse(type === "boolean" ? value.toLowerCase() : value);
  } catch {
    return type === "array" ? [value] : value;
  }
}

/**
 * The tool has no engine argument, with which a model could reach local files through AnyTXT unasked.
 * @param {Client} client
 * @param {Options} options
 * @returns {Tool}
 */
export function searchTool(client, options) {
  return {
    name: "web_search", // version 1 hides a tool called websearch from most models
    description: "Search the web. Answers come from a cache shared by all sessions when they are fresh.",
    properties: {
      query: string("What to search for"),
      limit: integer("Results wanted, 1 to 20"),
      sites: list("Only these domains, such as go.dev"),
      excludeSites: list("Not these domains"),
      lang: string("A language tag such as en or pt-BR"),
      tbs: period,
      refresh: boolean("Fetch again even if the answer is cached"),
      allowStale: boolean("Accept an expired answer if the engine fails"),
      ...budgetProperties,
    },
    required: ["query"],
    permission: "websearch",
    async run({ refresh, ...args }, { session, directory, signal, ask }) {
      await ask(args.query);
      const { snippetLength, maxTokens } = budget(args, options);
      const fields = { ...args, snippetLength, maxTokens: null, cache: refresh ? "refresh" : null, session, project: directory };
      return searchText(await client.search(fields, { signal, staleAdvice }), maxTokens);
    },
  };
}

/**
 * @param {Client} client
 * @param {Options} options
 * @returns {Tool}
 */
export function historyTool(client, options) {
  return {
    name: "search_history",
    description: "Search what earlier web searches on this machine found, and the pages that were read. Instant, offline and never rate limited.",
    properties: { query: string("Words to look for"), limit: integer("Results wanted"), ...budgetProperties },
    required: ["query"],
    permission: "search_history",
    async run({ query, limit, ...args }, { directory, signal, ask }) {
      await ask(query);
      const { snippetLength, maxTokens } = budget(args, options);
      return recallText(await client.recall({ query, limit, snippetLength, project: directory }, { signal }), maxTokens);
    },
  };
}

/**
 * The tool obeys the permission of opencode's own fetch, and replaces that tool by taking its name.
 * @param {Client} client
 * @param {Options} options
 * @returns {Tool}
 */
export function readTool(client, options) {
  return {
    name: options.pages ? "webfetch" : "web_read",
    description:
      "Read a web page or PDF as Markdown, in the page's own words. Give a question to get only the passages " +
      "that answer it. Pages are cached, so asking again about the same URL is cheap.",
    properties: {
      url: string("The page's address"),
      question: string("What you want to learn from the page"),
      section: string("A heading from the page's outline"),
      offset: integer("The offset that an earlier reply gave, to read on"),
      maxTokens: integer("Bound on the page's text; default 2000"),
      refresh: boolean("Fetch the page even if it is cached"),
      allowStale: boolean("Accept an expired copy if the site fails"),
    },
    required: ["url"],
    permission: "webfetch",
    async run({ refresh, ...args }, { session, directory, signal, ask }) {
      // The user's rules match whole URLs, so they get the scheme that the daemon would add.
      const url = String(args.url ?? "").trim().replace(/^(?![a-z][a-z0-9+.-]*:\/\/)(?=.)/i, "https://");
      await ask(url);
      const maxTokens = args.maxTokens || 2000;
      const fields = { ...args, url, maxTokens, cache: refresh ? "refresh" : null, session, project: directory };
      return pageText(await client.read(fields, { signal, staleAdvice }), {
        more: (offset) => `repeat the call with offset: ${offset}`,
        outlineTokens: args.offset ? 0 : maxTokens / 4, // a model that reads on has seen the outline
      });
    },
  };
}
