import { Client } from "../../../socket/plugins/js/client.js";

const { ACTION, TASKS = "" } = process.env;
const client = new Client("seekd-bench", {});
/** @type {number[]} */
const times = [];
for (const [ask = "", want = ""] of TASKS.split("\n").map((line) => line.split("\t"))) {
  const began = performance.now();
  const reply = await (ACTION === "read" ? client.read({ url: ask }) : client.search({ query: ask }));
  times.push((performance.now() - began) / 1000);
  if (!JSON.stringify(reply.data).includes(want)) throw new Error(`the reply to ${ask} is wrong`);
}
console.log(times.join("\n"));
