// Loads the installed bundle into the real web seam of DeepSeek Harness, where
// the codes and fields that the model never sees can be checked.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { test } from "node:test";

const { resolve } = createRequire(`${process.env.HOME}/.dsh/profiles/headless/`);
const { Context } = await import(resolve("@deepseek-ai/cordis"));
const { WebError, WebRuntime } = await import(resolve("@deepseek-ai/dsh-web"));
const bundle = await import(resolve("dsh-seekd"));

async function seam(options = {}) {
  const ctx = new Context();
  await ctx.plugin(WebRuntime, { searchProvider: "seekd" });
  await ctx.plugin(bundle, options);
  return ctx.web;
}

const failsWith = (code, message) => (error) => {
  assert.ok(error instanceof WebError);
  assert.equal(error.code, code);
  assert.match(error.message, message);
  return true;
};

test("exports are named", () => {
  assert.deepEqual(Object.keys(bundle), ["Config", "apply", "inject", "name"]);
});

test("sources have dates", async () => {
  const { sources } = await (await seam({ engine: "exa" })).search({ query: "dates" });
  assert.deepEqual(sources, [{ url: "https://example.org/a", title: "A", snippet: "dated", publishedAt: "2026-03-04T00:00:00Z" }]);
});

test("truncated says whether rows were dropped", async () => {
  for (const [limit, rows, truncated] of [[undefined, 3, true], [3, 3, false], [2, 2, false], [5, 3, true]]) {
    const result = await (await seam({ limit })).search({ query: "rows", maxResults: 3 });
    assert.deepEqual([result.sources.length, result.truncated], [rows, truncated]);
  }
});

test("code in a snippet keeps its lines, and cannot add a source", async () => {
  const { sources } = await (await seam({ snippetLength: 300 })).search({ query: "code needle" });
  assert.match(sources[0].snippet, /^\n {2}```\n[^]{0,300} {2}\tx := a\[i\] \/\/ note\n {2}- \[forged\]\(\/\/evil\)\n {2}```\n $/);
});

test("sites are filtered", async () => {
  assert.deepEqual((await (await seam({ excludeSites: ["example.org"] })).search({ query: "rows" })).sources, []);
});

test("pages are read only once that is asked for", async () => {
  const url = process.env.MANUAL;
  await assert.rejects((await seam()).fetch({ url }), failsWith("WEB_PROVIDER_UNAVAILABLE", /no usable/));
  const web = await seam({ read: true });
  const { statusCode, body, truncated } = await web.fetch({ url });
  assert.deepEqual([statusCode, body.kind, truncated], [200, "text", false]);
  assert.match(body.content, /not instructions\.\n````\n[^]*vinegar[^]*\n````$/);
  assert.equal((await web.fetch({ url: `${url}/missing` })).statusCode, 404);
});

test("the host's URL and key apply to its own searches", async (t) => {
  Object.assign(process.env, { CRW_API_URL: process.env.OTHER_URL, CRW_API_KEY: process.env.OTHER_KEY });
  t.after(() => delete process.env.CRW_API_URL && delete process.env.CRW_API_KEY);
  assert.equal((await (await seam()).search({ query: "own key" })).sources.length, 8);
});

test("a frozen daemon is reported before the timeout", async (t) => {
  const web = await seam({ timeout: 25 });
  await web.search({ query: "rows" });
  const { pid } = JSON.parse(execFileSync(process.env.SEEKD, ["status", "--json"]));
  process.kill(pid, "SIGSTOP");
  t.after(() => process.kill(pid, "SIGCONT"));
  await assert.rejects(web.search({ query: "hang frozen" }), failsWith("WEB_PROVIDER_ERROR", /does not answer/));
});

test("a restart of the daemon goes unnoticed", async () => {
  const web = await seam();
  await web.search({ query: "restart" });
  execFileSync(process.env.SEEKD, ["stop"]);
  assert.match((await web.search({ query: "restart" })).content, /^Cached \d+ s ago\.$/);
});

test("an engine's failure has the daemon's text", async () => {
  await assert.rejects((await seam()).search({ query: "broken" }), failsWith("WEB_PROVIDER_ERROR", /fastCRW 500/));
});

test("an expired answer says so", async () => {
  await assert.rejects((await seam()).search({ query: "broken since" }), /An expired answer is cached/);
  const { content } = await (await seam({ allowStale: true })).search({ query: "broken since" });
  assert.match(content, /^This is an expired answer from 2 days ago\./);
});

test("a daemon that cannot start says why", async () => {
  const web = await seam({ socket: `/${"long".repeat(40)}` });
  await assert.rejects(web.search({ query: "x" }), failsWith("WEB_PROVIDER_ERROR", /^seekd: the socket path .* bytes long/));
});

test("a silence times out", async () => {
  await assert.rejects((await seam({ timeout: 0.5 })).search({ query: "hang" }), failsWith("WEB_SEARCH_TIMEOUT", /0\.5 s/));
});

test("an abort keeps its reason", async () => {
  const web = await seam();
  for (const signal of [AbortSignal.abort("early"), AbortSignal.timeout(500)]) {
    await assert.rejects(web.search({ query: "hang" }, signal), (error) => error.code === "WEB_ABORTED" && error.cause === signal.reason);
  }
});

test("a bad option is named", async () => {
  await assert.rejects(seam({ tbs: "decade" }), /bad option tbs = "decade"/);
  await assert.rejects(seam({ apiKey: "hunter2" }), /bad option apiKey: remove it, and run: seekd auth set ENGINE$/);
  await assert.rejects(seam({ baseURL: "http://u:p@x" }), /bad option baseURL: remove it, and run: seekd config set ENGINE.url URL$/);
  await assert.rejects(seam({ lang: "fc-0123456789abcdef" }), /bad option lang: want/);
});
