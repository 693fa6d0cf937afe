// seekd for DeepSeek Harness: a search provider, and the settings behind it.

// These two are the host's own. It keeps an error's code only if the class is its own.
import { WebError } from "@deepseek-ai/dsh-web";
import z from "@deepseek-ai/schemastery";

import { Client, SeekdError } from "./client.js";
import { linkParts, preamble } from "./format.js";
import { parseOptions, periods } from "./options.js";

/** @import { Reply } from "./client.js" */
/** @import { DshContext } from "./hosts.js" */

export const name = "seekd";
export const inject = ["web"];

export const Config = z.object({
  limit: z.number().description("Results to ask for, 1 to 20"),
  lang: z.string().description("Language, such as en or pt-BR"),
  tbs: z.string().description(`Age of results: ${periods.join(", ")}`),
  engine: z.string().description("Engine, such as fastcrw"),
  allowStale: z.boolean().description("Use an expired answer if the engine fails"),
  similar: z.boolean().description("Use the cached answer to a rewording"),
  socket: z.string().description("Path of the daemon's socket"),
  timeout: z.number().description("Seconds to wait for an answer"),
});

/**
 * @param {DshContext} ctx
 * @param {Record<string, unknown>} [config]
 */
export function apply(ctx, config) {
  let options = parseOptions(config);
  let client = new Client(options);

  // This runs only where the host has settings. They lie over the bundle's config.
  ctx.inject(["settings"], ({ settings }) => {
    const section = settings.register(name, Config, { base: config, validate: parseOptions });
    const adopt = () => {
      options = parseOptions(section.get());
      client = new Client(options);
    };
    adopt();
    section.watch(adopt);
  });

  ctx.web.registerSearchProvider({
    id: name,
    available: () => true, // the daemon starts on demand, and says why if it cannot search
    async search({ query, maxResults }, signal) {
      const session = ctx.get("agents")?.currentInitiator()?.session.id;
      try {
        return result(await client.search({ query, session, limit: options.limit ?? maxResults }, signal), maxResults);
      } catch (cause) {
        if (!(cause instanceof SeekdError)) throw new WebError("seekd: search aborted", "WEB_ABORTED", { cause });
        throw new WebError(cause.message, cause.code === "timeout" ? "WEB_SEARCH_TIMEOUT" : "WEB_PROVIDER_ERROR", { cause });
      }
    },
  });
}

/**
 * @param {Reply} reply
 * @param {number} [maxResults]
 */
function result(reply, maxResults) {
  const rows = reply.data.results;
  const sources = rows.slice(0, maxResults).map((row) => ({
    ...linkParts(row),
    ...(row.snippet && { snippet: row.snippet }),
    ...(row.publishedDate && { publishedAt: row.publishedDate }),
  }));
  const content = preamble(reply);
  return { ...(content && { content }), sources, truncated: sources.length < rows.length };
}
