// npx tsx bench/memory-search.js
// The cost of a search over 100,000 memories, as a ratio to one over 10,000. DATABASE_URL must be an empty database.
import { createServer } from "../src/server.js";

const SIZES = [10_000, 100_000];
const BATCH = 1000;
const VOCABULARY = 5000;
const ROUNDS = 50;
const TARGET = 5;
// A word's number is its rank in frequency.
const QUESTIONS = { "very common": "w1 w2 w3", mixed: "w1 w20 w300", common: "w40 w50", rare: "w4000" };

const url = process.env.DATABASE_URL;
const server = await createServer(url ? { database: { url }, auditKeys: ["benchmark-".repeat(4)] } : {});
const request = { method: "POST", headers: { authorization: `Bearer ${server.adminToken}` } };

async function timed(path, size, body) {
  const started = performance.now();
  const reply = await fetch(`${server.url}/v1/memories/${path}`, {
    ...request,
    body: JSON.stringify({ scope: `user:${size}`, ...body }),
  });
  const text = await reply.text();
  if (!reply.ok) throw new Error(text);
  return performance.now() - started;
}

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const word = () => `w${Math.floor(VOCABULARY ** random())}`;
const fact = () => ({ text: Array.from({ length: 3 + Math.floor(random() * 3) }, word).join(" ") });
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

try {
  for (const size of SIZES) {
    for (let stored = 0; stored < size; stored += BATCH)
      await timed("batch", size, { items: Array.from({ length: BATCH }, fact) });
  }
  for (const [name, query] of Object.entries(QUESTIONS)) {
    const times = SIZES.map(() => []);
    // In turns, so that a busy moment costs both sizes alike.
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, size] of SIZES.entries()) times[index].push(await timed("search", size, { query }));
    }
    const [small, large] = times.map(median);
    console.log(`${name} words: ${(large / small).toFixed(2)} times the cost (at most ${TARGET} wanted)`);
    if (large / small > TARGET) process.exitCode = 1;
  }
} finally {
  await server.close();
}
