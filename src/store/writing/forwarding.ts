import { crc32 } from "node:zlib";
import { isExclusive } from "../../kernel/decide/decide.js";
import { parseJson, stringifyJson } from "../../kernel/json/index.js";
import { jsonLimits } from "../../kernel/limits.js";
import { Refusal, asRefusal } from "../../kernel/refusal.js";
import { DatabaseUnavailable } from "../database/index.js";
import { refKey } from "../reading/head.js";
import type { Siblings } from "../siblings.js";
import type { Committed, PendingCommit } from "./pending-commit.js";
import type { Pipeline } from "./pipeline.js";

/** A commit wraps a request's values in a few more levels. */
const DEPTH = jsonLimits.depth + 16;

type Answer =
  | { readonly committed: Committed }
  | { readonly refusal: Pick<Refusal, "code" | "detail" | "members"> }
  | { readonly unavailable: string; readonly outcomeUnknown: boolean };

/**
 * Has each workflow's commits decided by one worker, whose cache then stays current. This is for speed alone: the
 * guard keeps commits in order wherever they are decided.
 */
export function forwardCommits(pipeline: Pipeline, siblings: Siblings, schema = ""): void {
  // A worker that has not yet learnt of a project's schema answers once it has.
  const topic = `commit ${schema}`;
  siblings.answer(topic, async (text) =>
    stringifyJson(await answerTo(pipeline.commit(parseJson(text, DEPTH) as unknown as PendingCommit))),
  );
  pipeline.forward = (commit) => {
    const { actor, workflow, request } = commit;
    const worker = crc32(refKey({ project: actor.project, id: workflow })) % siblings.count;
    // These take the workflow's lock anyway, and hold more than JSON does.
    if (worker === siblings.own || isExclusive(request) || request.upload) return undefined;
    return siblings.ask(worker, topic, stringifyJson(commit)).then(outcomeOf);
  };
}

async function answerTo(committing: Promise<Committed>): Promise<Answer> {
  try {
    return { committed: await committing };
  } catch (error) {
    if (error instanceof DatabaseUnavailable)
      return { unavailable: error.reason, outcomeUnknown: error.outcomeUnknown };
    const refusal = asRefusal(error);
    if (!refusal) throw error;
    return { refusal: { code: refusal.code, detail: refusal.detail, members: refusal.members } };
  }
}

function outcomeOf(text: string): Committed {
  const answer = parseJson(text, DEPTH) as unknown as Answer;
  if ("committed" in answer) return answer.committed;
  if ("unavailable" in answer) throw new DatabaseUnavailable(answer.unavailable, answer);
  throw new Refusal(answer.refusal.code, answer.refusal.detail, answer.refusal.members);
}
