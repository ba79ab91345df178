// npx tsx scripts/evaluate-memory-search.js XQUAD_FOLDER
// Stores one memory a paragraph through the API, and asks every question. DATABASE_URL must be an empty database.
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { createServer } from "../src/server.js";

const [folder] = process.argv.slice(2);
const files = folder ? await readdir(folder).catch(() => []) : [];
const languages = files.flatMap((file) => /^xquad\.(\w+)\.json$/.exec(file)?.[1] ?? []);
if (languages.length === 0) {
  console.error("Give a folder with files named xquad.LANGUAGE.json, from github.com/google-deepmind/xquad.");
  process.exit(2);
}

/** Lower-case words, and pairs of characters for Chinese. */
function plainWords(text) {
  return [
    ...text.toLowerCase().matchAll(/(\p{sc=Han}{2,})|\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu),
  ].flatMap(([word, run]) =>
    run ? Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2)) : word,
  );
}

/** Okapi BM25 with k1 1.2 and b 0.75. */
function plainBm25(texts) {
  const documents = texts.map(plainWords);
  const average = documents.flat().length / documents.length;
  const postings = new Map();
  for (const [index, words] of documents.entries()) {
    for (const word of words) {
      const counts = postings.get(word) ?? new Map();
      postings.set(word, counts.set(index, (counts.get(index) ?? 0) + 1));
    }
  }
  return (question) => {
    const scores = new Map();
    for (const word of plainWords(question)) {
      const counts = postings.get(word) ?? new Map();
      const rarity = Math.log(1 + (documents.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [index, count] of counts) {
        const share = count / (count + 1.2 * (0.25 + (0.75 * documents[index].length) / average));
        scores.set(index, (scores.get(index) ?? 0) + rarity * share);
      }
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([index]) => index);
  };
}

const url = process.env.DATABASE_URL;
const server = await createServer(url ? { database: { url }, auditKeys: ["evaluation-".repeat(4)] } : {});

async function post(path, body) {
  const headers = { authorization: `Bearer ${server.adminToken}` };
  const response = await fetch(`${server.url}/v1/memories${path}`, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function evaluate(language) {
  const { data } = JSON.parse(await readFile(join(folder, `xquad.${language}.json`), "utf8"));
  const paragraphs = data.flatMap((article) => article.paragraphs);
  const scope = `user:xquad-${language}`;
  for (const [index, { context }] of paragraphs.entries())
    await post("", { scope, key: `${index}`, text: context });
  const baseline = plainBm25(paragraphs.map(({ context }) => context));
  const places = { Stateboard: [], BM25: [] };
  for (const [index, { qas }] of paragraphs.entries()) {
    for (const { question } of qas) {
      const { items } = await post("/search", { scope, query: question, limit: 5 });
      places.Stateboard.push(items.findIndex(({ key }) => key === `${index}`));
      places.BM25.push(baseline(question).indexOf(index));
    }
  }
  const figures = Object.entries(places).flatMap(([name, found]) =>
    [1, 5].map((top) => {
      const share = found.filter((place) => place >= 0 && place < top).length / found.length;
      return `${name} top-${top} ${(100 * share).toFixed(1)}%`;
    }),
  );
  console.log([language, `${places.BM25.length} questions`, ...figures].join("  "));
}

try {
  await Promise.all(languages.map(evaluate));
} finally {
  await server.close();
}
