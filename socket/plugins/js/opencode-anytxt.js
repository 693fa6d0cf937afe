// The opencode plugin's tools for AnyTXT, the full-text search of local files.

import { fenced, warningLines } from "./format.js";
import { boolean, integer, period, string } from "./opencode-tools.js";

/** @import { Client } from "./client.js" */
/** @import { Tool } from "./opencode-tools.js" */

/** A sync or an OCR may take this many seconds. The daemon has shorter bounds of its own. */
const slowTimeout = 3600;

/**
 * The tools that read local files. Each asks first, unless ANYTXT_ASK is off.
 * @param {Client} client
 * @returns {Tool[]}
 */
export function anytxtTools(client) {
  const asks = !/^(0|false|no|off)$/i.test(process.env.ANYTXT_ASK?.trim() ?? "");
  const pattern = string('Words that must all occur; a & b near each other, a | b, !a, (groups) and "phrases"');
  const exact = boolean("Take the whole pattern as one phrase");
  const folder = string("An absolute path, or one relative to the project");

  /**
   * @param {string} route
   * @param {Omit<Tool, "permission" | "run"> & {timeout?: number}} tool
   * @param {(args: any) => string} subject What the user is asked to approve.
   * @param {(reply: any) => string[]} lines
   * @returns {Tool}
   */
  const define = (route, { timeout, ...tool }, subject, lines) => ({
    ...tool,
    permission: "anytxt",
    async run(args, { directory, signal, ask }) {
      if (asks) await ask(subject(args));
      const body = route === "fragments" ? args : { ...args, workDir: directory };
      const reply = await client.call(`/v1/anytxt/${route}`, body, { signal, timeout });
      return [...lines(reply), ...warningLines(reply.warnings)].join("\n");
    },
  });

  return [
    define(
      "search",
      {
        name: "anytxt_search",
        description: "Full-text search of local documents (PDF, Office, e-books, text), checked against each file's text.",
        properties: {
          pattern,
          exact,
          folder,
          extensions: string("Such as pdf;docx"),
          order: { type: "string", enum: ["default", "oldest", "newest", "path", "path-desc"] },
          tbs: period,
          until: string("Modified on or before this date, such as 2026-03-04"),
          limit: integer("Files wanted"),
          offset: integer("The offset that an earlier search gave"),
        },
        required: ["pattern"],
      },
      (args) => `search ${args.folder || "the default folder"} for ${args.pattern}`,
      ({ summary, nextOffset, files }) => [
        nextOffset ? `${summary}; more may follow from offset ${nextOffset}` : summary,
        ...files.flatMap(fileLines),
      ],
    ),
    define(
      "fragments",
      {
        name: "anytxt_fragment",
        description: "The passages around a pattern in one file that anytxt_search found.",
        properties: { fid: string("The file's fid"), pattern, exact },
        required: ["fid", "pattern"],
      },
      (args) => `read file ${args.fid} around ${args.pattern}`,
      (reply) => (reply.fragments.length > 0 ? reply.fragments.map((/** @type {string} */ text) => fenced(text)) : ["No passages."]),
    ),
    define(
      "sync",
      {
        name: "anytxt_sync",
        description: "Have a folder indexed, and wait to learn whether it was.",
        properties: { folder },
        required: [],
        timeout: slowTimeout,
      },
      (args) => `index ${args.folder || "the default folder"}`,
      (reply) => [reply.summary],
    ),
    define(
      "ocr",
      {
        name: "anytxt_ocr",
        description: "Read the text in a local image.",
        properties: { file: string("The image's path") },
        required: ["file"],
        timeout: slowTimeout,
      },
      (args) => `read the image ${args.file}`,
      (reply) => [reply.text ? fenced(reply.text) : "No text was found."],
    ),
  ];
}

/** @param {{fid: string, path: string, verified: boolean, occurrences?: number, snippet?: string, warnings?: string[]}} file */
function fileLines({ fid, path, verified, occurrences = 0, snippet, warnings }) {
  const facts = `fid ${fid}, ${verified ? `occurrences: ${occurrences}` : "not verified"}`;
  return ["", `${JSON.stringify(path)} (${facts})`, ...(snippet ? [fenced(snippet)] : []), ...warningLines(warnings)];
}
