import { Client } from "../../../socket/plugins/js/client.js";

const { QUERY = "", WANT, COUNT } = process.env;
const client = new Client({});
/** @type {number[]} */
const times = [];
while (times.length < Number(COUNT)) {
  const began = performance.now();
  const reply = await client.search({ query: QUERY });
  times.push((performance.now() - began) / 1000);
  if (reply.data.results[7].url !== WANT) throw new Error("the results are another query's");
}
console.log(times.join("\n"));
