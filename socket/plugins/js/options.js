// The options that both plugins take. One that is left out is the daemon's to decide.

/**
 * @typedef {object} Options
 * @property {number} [limit]
 * @property {string} [lang]
 * @property {string} [tbs]
 * @property {string} [engine]
 * @property {boolean} [allowStale]
 * @property {boolean} [similar]
 * @property {string} [socket]
 * @property {number} [timeout] In seconds.
 */

export const periods = ["qdr:h", "qdr:d", "qdr:w", "qdr:m", "qdr:y"];

/** @typedef {{want: string, accepts: (value: any) => boolean}} Rule */

/** @type {(want: string, pattern: RegExp) => Rule} */
const matching = (want, pattern) => ({ want, accepts: (value) => typeof value === "string" && pattern.test(value) });

/** @type {Rule} */
const flag = { want: "true or false", accepts: (value) => typeof value === "boolean" };

/** @type {Record<string, Rule>} */
const rules = {
  lang: matching("a language tag such as en or pt-BR", /^(auto|[a-z]{2,3}([-_][a-z0-9]{1,8})*(\.utf-?8)?)$/i),
  tbs: matching(`one of ${periods.join(", ")}`, /^(qdr:[hdwmy]|hour|day|week|month|year)$/i),
  engine: matching("an engine's id such as fastcrw", /^[a-z][a-z0-9-]*$/),
  allowStale: flag,
  similar: flag,
  socket: matching("an absolute path", /^\//),
  timeout: { want: "seconds, up to 600", accepts: (value) => typeof value === "number" && value > 0 && value <= 600 },
};

/**
 * Checks what the user wrote. The limit is clamped; null and "" mean unset.
 * @param {Record<string, unknown>} [given]
 * @returns {Options}
 */
export function parseOptions(given) {
  const { limit, ...others } = given ?? {};
  const set = Object.entries(others).filter(([, value]) => value != null && value !== "");
  for (const [name, value] of set) {
    if (!Object.hasOwn(rules, name)) {
      throw badOption(name, value, `one of the options limit, ${Object.keys(rules).join(", ")}`);
    }
    if (!rules[name].accepts(value)) throw badOption(name, value, rules[name].want);
  }
  const rows = Math.trunc(Number.parseFloat(String(limit)));
  return { ...Object.fromEntries(set), ...(!Number.isNaN(rows) && { limit: Math.min(Math.max(rows, 1), 20) }) };
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} want
 */
export function badOption(name, value, want) {
  return new Error(`seekd: bad option ${name} = ${JSON.stringify(value)}: want ${want}`);
}
