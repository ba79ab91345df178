// What a context view keeps. Nothing here is shared with the server's choice of passages.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const LONG_RUN_MESSAGES = 50;
const FACTS = [
  /https?:\/\/[^\s"'<>()[\]\\]*[\w/]/g,
  /(?<![\w.,])\d[\d,.]*\d(?!\w)/g,
  /\b[A-Z][a-z]+(?: [A-Z][a-z]+)+\b/g,
];

/** URLs, numbers of two digits or more, and names of two words or more. */
export function factsIn(text) {
  const [urls, ...others] = FACTS;
  const rest = text.replace(urls, " \n");
  return new Set([...(text.match(urls) ?? []), ...others.flatMap((pattern) => rest.match(pattern) ?? [])]);
}

const count = (text) => countTokens(text, { disallowedSpecial: new Set() });
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
/** The stored text in a view, without the versions and item numbers around it. */
const textOf = ({ entries }) => entries.flatMap(({ value }) => value ?? []).join("\n");

export function poster(server) {
  return async (path, agent, body) => {
    const response = await fetch(`${server.url}/v1/workflows${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${server.adminToken}`, "stateboard-agent": agent },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
}

export function readRuns(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".json"));
  return files.sort().map((file) => {
    const run = readJson(join(folder, file));
    const length = run.history.length >= LONG_RUN_MESSAGES ? "long" : "short";
    return { ...run, length };
  });
}

/**
 * Appends each message to a list, and first asks for its speaker's view with each of `requests`. A fact is needed if
 * the message has it, an earlier message had it, and the question does not. Gives the sums for each request.
 */
export async function replay(post, { question, history }, requests, facts = factsIn) {
  const fields = { transcript: { write: ["*"], reducer: "append" } };
  const { id } = await post("", "recorder", { goal: question, fields });
  const sums = requests.map(() => ({
    transcriptTokens: 0,
    tokens: 0,
    needed: 0,
    kept: 0,
    messages: 0,
    shares: 0,
  }));
  const [given, known] = [facts(question), new Set()];
  let transcriptTokens = count(question);
  for (const { name, role, content } of history) {
    const speaker = name ?? role.split("(")[0].trim();
    const used = [...facts(content)];
    const needed = used.filter((fact) => known.has(fact) && !given.has(fact));
    for (const [index, request] of requests.entries()) {
      const view = await post(`/${id}/context`, speaker, { ...request, structured: true });
      const shown = facts(textOf(view));
      const sum = sums[index];
      sum.transcriptTokens += transcriptTokens;
      sum.tokens += view.tokens;
      sum.needed += needed.length;
      const kept = needed.filter((fact) => shown.has(fact)).length;
      sum.kept += kept;
      if (needed.length === 0) continue;
      sum.messages++;
      sum.shares += kept / needed.length;
    }
    await post(`/${id}/fields/transcript`, speaker, { value: content });
    transcriptTokens += count(`${speaker}: ${content}\n`);
    for (const fact of used) known.add(fact);
  }
  return sums;
}

/** The shares of facts kept, of all and in the mean message, and of tokens saved, over the sums of several runs. */
export function sharesOf(sums) {
  const total = (member) => sums.reduce((all, sum) => all + sum[member], 0);
  const needed = total("needed");
  return {
    needed,
    kept: total("kept") / needed,
    keptPerMessage: total("shares") / total("messages"),
    saved: 1 - total("tokens") / total("transcriptTokens"),
  };
}

/** With XQuAD's paragraphs as one list and each question as `query`: the share of views that hold the answer. */
export async function answersShown(post, file, request) {
  const paragraphs = readJson(file).data.flatMap((article) => article.paragraphs);
  const { id } = await post("", "recorder", { fields: { paragraphs: { reducer: "append" } } });
  for (const { context } of paragraphs)
    await post(`/${id}/fields/paragraphs`, "recorder", { value: context });
  let [asked, answered] = [0, 0];
  for (const [index, { qas }] of paragraphs.entries()) {
    for (const { question: query, answers } of qas) {
      const { entries } = await post(`/${id}/context`, "recorder", { ...request, query, structured: true });
      // The same words in another paragraph do not count.
      const shown = textOf({ entries: entries.filter(({ part }) => part === `item ${index + 1}`) });
      asked++;
      if (answers.some(({ text }) => shown.includes(text))) answered++;
    }
  }
  return answered / asked;
}
