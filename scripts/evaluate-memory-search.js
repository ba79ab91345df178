// npx tsx scripts/evaluate-memory-search.js XQUAD_FOLDER [--by paragraph|sentence] [--language en] [--checkout FOLDER]
// Stores XQuAD through the API, and asks every question. DATABASE_URL, if it is set, must be a database for this alone.
// With STATEBOARD_EMBEDDINGS_URL it also searches by meaning, and fails unless hybrid search beats both of its parts.
// --checkout measures another built checkout, such as 0.1.0, and sends it no episodes.
import { readFile, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { readSettings } from "../src/start/settings.js";
import { Embedder } from "../src/store/memories/embedder.js";

const TOPS = [1, 5, 10];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { by: { type: "string" }, language: { type: "string" }, checkout: { type: "string" } },
});
const [folder] = positionals;
const files = folder ? await readdir(folder).catch(() => []) : [];
const languages = files
  .flatMap((file) => /^xquad\.(\w+)\.json$/.exec(file)?.[1] ?? [])
  .filter((language) => language === (flags.language ?? language));
if (languages.length === 0) {
  console.error("Give a folder with files named xquad.LANGUAGE.json, from github.com/google-deepmind/xquad.");
  process.exit(2);
}

const { createServer } = await import(
  flags.checkout ? pathToFileURL(resolve(flags.checkout, "dist/index.js")).href : "../src/server.js"
);
const { embeddings, database } = readSettings({}, process.env);

/** The memories, and each question with the key of the one in which its answer starts. */
async function readSet(language, by) {
  const { data } = JSON.parse(await readFile(join(folder, `xquad.${language}.json`), "utf8"));
  const sentences = new Intl.Segmenter(language, { granularity: "sentence" });
  const [memories, questions] = [[], []];
  for (const [number, { context, qas }] of data.flatMap((article) => article.paragraphs).entries()) {
    const whole = by === "paragraph";
    const parts = whole ? [{ segment: context, index: 0 }] : [...sentences.segment(context)];
    const episode = whole || flags.checkout ? undefined : `${number}`;
    for (const { segment: text, index } of parts)
      if (text.trim()) memories.push({ key: `${number} ${index}`, text, episode });
    for (const { question, answers } of qas) {
      const { index } = parts.findLast((part) => part.index <= answers[0].answer_start);
      questions.push({ question, key: `${number} ${index}` });
    }
  }
  return { memories, questions };
}

/** For each way to make a search of a question, the share of answers within each of `TOPS`. */
async function measure({ memories, questions }, ways, options) {
  const storage = database.url && { database, auditKeys: ["evaluation-".repeat(4)] };
  const server = await createServer({ ...storage, ...options });
  const scope = "user:xquad";
  const send = async (method, path, body) => {
    const headers = { authorization: `Bearer ${server.adminToken}` };
    const response = await fetch(`${server.url}/v1/memories${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    const reply = await response.json();
    if (!response.ok || reply.fallback) throw new Error(reply.detail ?? reply.fallback);
    return reply;
  };
  try {
    for (let start = 0; start < memories.length; start += 100)
      await send("POST", "/batch", { scope, items: memories.slice(start, start + 100) });
    await server.sweep();
    const shares = {};
    for (const [name, searchFor] of Object.entries(ways)) {
      const places = [];
      for (const { question, key } of questions) {
        const { items } = await send("POST", "/search", { scope, ...(await searchFor(question)) });
        places.push(items.findIndex((item) => item.key === key));
      }
      shares[name] = TOPS.map(
        (top) => places.filter((place) => place >= 0 && place < top).length / places.length,
      );
    }
    return shares;
  } finally {
    await send("DELETE", `?scope=${scope}`).finally(() => server.close());
  }
}

const byText = (query) => ({ query });
const byEmbedding = async (query) => ({ embedding: (await new Embedder(embeddings).embed([query], 60))[0] });

for (const by of flags.by ? [flags.by] : ["paragraph", "sentence"]) {
  for (const language of languages) {
    const set = await readSet(language, by);
    const shares = await measure(set, { words: byText });
    if (embeddings)
      Object.assign(shares, await measure(set, { meaning: byEmbedding, hybrid: byText }, { embeddings }));
    for (const [name, found] of Object.entries(shares)) {
      const figures = TOPS.map((top, index) => `top ${top} ${(100 * found[index]).toFixed(1)}%`);
      console.log([language, `${set.memories.length} ${by}s`, name.padEnd(7), ...figures].join("  "));
    }
    if (embeddings && shares.hybrid[0] <= Math.max(shares.words[0], shares.meaning[0])) process.exitCode = 1;
  }
}
