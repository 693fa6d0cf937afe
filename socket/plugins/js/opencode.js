// seekd for opencode. Version 2 calls setup, and version 1 calls server.

import { Client, SeekdError } from "./client.js";
import { caveats, linkParts } from "./format.js";
import { anytxtTools, commands, historyTool, searchTool } from "./opencode-tools.js";
import { badOption, parseOptions } from "./options.js";

/** @import { Engine, Reply } from "./client.js" */
/** @import { V1Hooks, V2Context } from "./hosts.js" */

const id = "seekd";

export default { id, setup, server };

/**
 * Makes seekd the provider behind opencode's own websearch tool.
 * @param {V2Context} ctx
 */
async function setup(ctx) {
  if (!ctx.websearch) return; // version 1 calls this too
  const { client, options, tools } = await load(ctx.options);

  await ctx.websearch.transform((providers) => {
    providers.add({
      id,
      name: "seekd",
      execute: async ({ query }, { signal }) => providerRows(await client.search({ query }, signal)),
    });
    providers.default.set(id);
  });

  // opencode replaces what a provider throws with "Unable to search the web".
  await ctx.tool.hook("execute.after", ({ tool, error }) => {
    const cause = error?.error?.cause;
    if (tool === "websearch" && error && cause instanceof SeekdError) error.message += `: ${cause.message}`;
  });

  await ctx.tool.transform((registry) => {
    for (const { name, description, properties, required, permission, run } of tools) {
      registry.add({
        name,
        description,
        input: { type: "object", properties, required },
        options: { codemode: false, permission },
        async execute(args, { sessionID, agent, messageID, id: callID, signal }) {
          const source = { type: "tool", messageID, id: callID };
          /** @param {string} resource */
          const ask = (resource) =>
            ctx.permission.assert({ action: permission, resources: [resource], save: ["*"], metadata: args, sessionID, agent, source });
          return { content: await run(args, { session: sessionID, directory: ctx.location.directory, signal, ask }) };
        },
      });
    }
  });

  await ctx.command.transform((registry) => {
    for (const { name, description, run } of commands(client, options)) {
      registry.add({
        name,
        description,
        async execute({ sessionID, prompt, delivery }) {
          await ctx.session.prompt({ sessionID, delivery, text: await run(prompt.text) });
        },
      });
    }
  });
}

/**
 * Version 1 has no providers, so the search is a tool of its own.
 * @param {unknown} _input
 * @param {Record<string, unknown>} [given]
 * @returns {Promise<V1Hooks>}
 */
async function server(_input, given) {
  const { client, options, tools } = await load(given);
  const ours = commands(client, options);

  /** @type {V1Hooks["tool"]} */
  const tool = {};
  for (const { name, description, properties, required, permission, run } of [searchTool(client), ...tools]) {
    // Version 1 makes every argument required, so the optional ones accept null.
    const args = Object.entries(properties).map(([key, schema]) => [
      key,
      required.includes(key) ? schema : { anyOf: [schema, { type: "null" }] },
    ]);
    tool[name] = {
      description,
      args: Object.fromEntries(args),
      execute(input, ctx) {
        /** @param {string} resource */
        const ask = (resource) => ctx.ask({ permission, patterns: [resource], always: ["*"], metadata: input });
        return run(input, { session: ctx.sessionID, directory: ctx.directory, signal: ctx.abort, ask });
      },
    };
  }

  return {
    tool,
    async config(config) {
      config.command ??= {};
      for (const { name, description } of ours) config.command[name] = { description, template: description };
    },
    async "command.execute.before"(input, { parts }) {
      const command = ours.find(({ name }) => name === input.command);
      if (command) parts.splice(0, parts.length, { type: "text", text: await command.run(input.arguments) });
    },
  };
}

/**
 * Checks the options and picks the tools that both versions get.
 * @param {Record<string, unknown>} [given]
 */
async function load(given) {
  const options = parseOptions(given);
  const client = new Client(options);
  // A daemon that cannot start must not fail the plugin: each search will say why.
  /** @type {{engines: Engine[]} | undefined} */
  const status = await client.call("/v1/status", undefined, { timeout: 10 }).catch(() => undefined);
  const ids = status?.engines.map((engine) => engine.id);
  if (options.engine && ids && !ids.includes(options.engine)) {
    throw badOption("engine", options.engine, `one of ${ids.join(", ")}`);
  }
  const anytxt = status?.engines.some((engine) => engine.id === "anytxt" && engine.configured);
  return { client, options, tools: [historyTool(client), ...(anytxt ? anytxtTools(client) : [])] };
}

/**
 * opencode refuses all the rows if one has a key that is null or undefined, and
 * has no place for a caveat but a row's content.
 * @param {Reply} reply
 */
function providerRows(reply) {
  return reply.data.results.map((row, i) => ({
    ...linkParts(row),
    content: [...(i === 0 ? caveats(reply) : []), row.snippet].join("\n"),
    time: row.publishedDate ? { published: Date.parse(row.publishedDate) } : {},
  }));
}
