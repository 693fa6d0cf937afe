// The daemon's replies in words.

/** @import { RecalledRow, Reply, Row } from "./client.js" */

/**
 * Makes a row safe for a host that writes it as [title](url) without escaping.
 * @param {Row} row
 */
export function linkParts({ title, url }) {
  return {
    url: url.replace(/[()<>\\]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`),
    title: title.replace(/[[\]\\`]/g, "\\$&"),
  };
}

/**
 * What a reader must know before trusting the rows.
 * @param {Reply} reply
 * @returns {string[]}
 */
export function caveats({ cache, warnings = [] }) {
  const notes = warningLines(warnings);
  if (cache.status === "stale") notes.unshift(`This is an expired answer from ${age(cache.ageSeconds)} ago.`);
  if (cache.status === "similar") {
    notes.unshift(`This answers the similar query ${JSON.stringify(cache.query)}, from ${age(cache.ageSeconds)} ago.`);
  }
  return notes;
}

/**
 * The caveats, after the age of a cached answer and a word if it is empty.
 * @param {Reply} reply
 */
export function preamble(reply) {
  const notes = caveats(reply);
  if (reply.cache.status === "hit") notes.unshift(`Cached ${age(reply.cache.ageSeconds)} ago.`);
  if (reply.data.results.length === 0) notes.unshift("No results.");
  return notes.join("\n");
}

/** @param {string[]} [warnings] */
export function warningLines(warnings = []) {
  return warnings.map((warning) => `Warning: ${warning}`);
}

/** @param {Reply} reply */
export function searchText(reply) {
  const rows = reply.data.results.map((row, i) => rowText(row, i, row.publishedDate?.slice(0, 10)));
  return [preamble(reply), ...rows].filter(Boolean).join("\n\n");
}

/** @param {RecalledRow[]} rows */
export function recallText(rows) {
  const found = rows.map((row, i) => rowText(row, i, `found by ${JSON.stringify(row.query)} ${age(row.ageSeconds)} ago`));
  return found.join("\n\n") || "Nothing in the cache matches.";
}

/**
 * @param {Row} row
 * @param {number} index
 * @param {string} [aside]
 */
function rowText(row, index, aside) {
  const { title, url } = linkParts(row);
  return `${index + 1}. [${title}](${url})${aside ? ` (${aside})` : ""}\n${row.snippet}`.trimEnd();
}

/** @param {number} seconds */
function age(seconds) {
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86400)} days`;
}
