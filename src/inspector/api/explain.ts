import { type ErrorCode, isStateboardError } from "../../client/index.js";

const NO_SERVER = "The server cannot be reached.";

/** Where the server's own words are of use only to a program. */
const MESSAGES: Partial<Record<ErrorCode, string>> = {
  unreachable: NO_SERVER,
  bad_reply: NO_SERVER,
  unavailable: "The server cannot answer just now. Try again in a moment.",
  rate_limited: "The server has had too many requests. Try again in a moment.",
  workflow_paused: "The workflow is paused. Resume it first.",
  workflow_closed: "The workflow has ended, so it cannot be changed.",
};

/** A sentence ends at a full stop outside quotes. What is in quotes is somebody's name or text. */
const SENTENCE = /(?:"(?:[^"\\]|\\.)*"|[^.]|\.(?=\S))+\.?/g;
const FOR_PROGRAMS = /\b(?:GET|POST|PUT|PATCH|DELETE) [/…]|\bifVersions?\b|Stateboard-[A-Z]|\bheader\b/;

/** A failure in a person's words. */
export function explain(error: Error): string {
  if (!isStateboardError(error)) return error.message;
  if (error.unsettledKey !== undefined)
    return "No answer came, so this may or may not have been done. Check before you try again.";
  if (error.code === "version_conflict" || error.code === "stale_read") {
    const path = error.problem?.path;
    return `Nothing was done, because ${path ? `“${path}”` : "what this relies on"} has changed in the meantime.`;
  }
  return MESSAGES[error.code] ?? withoutAdviceForPrograms(error.problem?.detail ?? error.message);
}

/** The first sentence names the cause. Later ones may name a route or a parameter as the fix. */
export function withoutAdviceForPrograms(detail: string): string {
  const sentences = detail.match(SENTENCE) ?? [];
  return sentences.filter((sentence, index) => index === 0 || !FOR_PROGRAMS.test(sentence)).join("");
}
