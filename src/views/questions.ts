import { type QuestionView, describeQuestion, requireQuestion } from "../kernel/questions/present.js";
import {
  type QuestionMeta,
  type QuestionStatus,
  Question,
  isAskedOf,
  askedIn,
} from "../kernel/questions/records.js";
import { formatTime } from "../kernel/schemas.js";
import type { Reading } from "../store/store.js";
import type { AttentionSource } from "./attention-source.js";
import { type Page, pageOfRecords } from "./page.js";
import { type Options, stateAt, type Listing, passes } from "./view.js";

export async function readQuestion(
  reading: Reading,
  { question, at }: { question: string } & Options<{ at: number }>,
): Promise<QuestionView> {
  const state = stateAt(reading, at);
  return describeQuestion(state, await requireQuestion(state, question));
}

export function listQuestions(
  reading: Reading,
  listing: Listing<{ status: QuestionStatus; task: string }>,
): Promise<Page<QuestionView>> {
  const state = stateAt(reading, listing.at);
  return pageOfRecords(state, Question, listing, (question) =>
    passes(question.meta, listing, ["status", "task"]) ? describeQuestion(state, question) : undefined,
  );
}

export const waitingQuestions: AttentionSource<QuestionMeta> = {
  name: "question",
  kind: Question,
  addressees: ({ to }) => to,
  waitsFor: (access, { meta }) => isAskedOf(access, meta),
  async describe({ key: id, meta: { askedBy: from, task, expiresAt } }, { state }) {
    const title = (await askedIn(state, id))?.title;
    return { from, title, task, expiresAt: expiresAt && formatTime(expiresAt) };
  },
};
