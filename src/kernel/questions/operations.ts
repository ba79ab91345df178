import { z } from "zod";
import { Lease } from "../access/lease.js";
import type { Draft } from "../commit/draft.js";
import { defineOperation } from "../commit/operation.js";
import { requireSeenTime, seenTime } from "../commit/seen-time.js";
import { schemaProblem, findViolation } from "../commit/schema-checks.js";
import { putErasable } from "../fields/erasable.js";
import { jsonEqual, canonicalJson, type Json, stringifyJson } from "../json/index.js";
import { questionLimits } from "../limits.js";
import { quote, Refusal } from "../refusal.js";
import * as schemas from "../schemas.js";
import type { StateRecord } from "../state/records.js";
import { encodeValue } from "../values.js";
import { selectors } from "../workflow/selectors.js";
import { questionSchema, requireQuestion, type QuestionView, describeQuestion } from "./present.js";
import {
  Question,
  questionPath,
  isAskedOf,
  valueOfQuestion,
  askedIn,
  type QuestionMeta,
  type Asked,
} from "./records.js";

const SELECTORS_SHOWN = 20;

const addressed = { question: schemas.name.describe("The question's id.") };

export const askQuestion = defineOperation({
  name: "question.ask",
  description:
    "Asks a person, or an agent. Asking the same again changes nothing, and gives its present state.",
  input: {
    id: schemas.name,
    to: selectors.min(1, "needs at least one selector"),
    title: schemas.title.describe("Every member can read the question and its answer."),
    description: schemas.prose.optional(),
    choices: z.array(schemas.jsonValue).min(1).max(questionLimits.choices).optional(),
    schema: schemas.jsonValue
      .optional()
      .describe("JSON Schema 2020-12 for the answer, in place of `choices`."),
    ttlSeconds: schemas.seconds.optional().describe("It expires if still pending after this long."),
    default: schemas.jsonValue.optional().describe("Its value once it has expired."),
  },
  result: questionSchema.extend({ created: z.boolean().describe("False if it had been asked before.") }),
  needs: ({ id }) => [[Question, id]],
  async apply(draft, { id, to, ttlSeconds, title, description, choices, schema, default: fallback }) {
    const asked = { title, description, choices, schema, default: fallback };
    const earlier = await draft.state.get(Question, id);
    if (earlier) await requireSame(draft, earlier, { to, ...asked });
    else {
      await requireAnswerable(draft, id, asked);
      const expiresAt = ttlSeconds === undefined ? undefined : schemas.secondsAfter(draft.now, ttlSeconds);
      const meta = {
        askedBy: draft.actor.agent,
        to,
        task: draft.lease?.task,
        createdAt: draft.now,
        expiresAt,
      };
      await putErasable(draft, questionPath(id), "asked", asked, `question ${quote(id)}`);
      await draft.put(Question, id, { meta: { status: "pending", ...meta } }, "question.ask");
    }
    return { ...(await replyWithQuestion(draft, id)), created: !earlier };
  },
});

export const answerQuestion = defineOperation({
  name: "question.answer",
  description: "Answers a question. The first answer stands.",
  input: { ...addressed, value: schemas.jsonValue, ifCreatedAt: seenTime("createdAt") },
  result: questionSchema,
  allowedWhile: "paused",
  async apply(draft, { question: id, value, ifCreatedAt }) {
    const { agent, actedBy, admin } = draft.actor;
    const { meta } = await requireQuestion(draft.state, id);
    if (!admin && !isAskedOf(draft.access, meta)) {
      const asked = meta.to.slice(0, SELECTORS_SHOWN).join(", ");
      throw new Refusal(
        "forbidden",
        `${quote(agent)} may not answer ${quote(id)}. It is asked of ${asked}${agent === meta.askedBy ? ", but not of its asker" : ""}.${draft.access.caseAdvice(meta.to)}`,
      );
    }
    requireSeenTime(ifCreatedAt, meta.createdAt, `The question ${quote(id)}`);
    const isRepeat =
      meta.answeredBy === agent && jsonEqual(await valueOfQuestion(draft.state, id, meta), value);
    if (isRepeat) return replyWithQuestion(draft, id);
    requirePendingQuestion(id, meta);
    const asked = await askedIn(draft.state, id);
    if (!asked)
      throw new Refusal(
        "invalid_transition",
        `The question ${quote(id)} was erased. Have its asker withdraw it.`,
      );
    await requireFit(draft, id, asked, value, `The answer to ${quote(id)}`);
    await putErasable(draft, questionPath(id), "answer", { value }, `the answer to ${quote(id)}`);
    const answer = { status: "answered", answeredBy: agent, actedBy, answeredAt: draft.now } as const;
    await draft.put(Question, id, { meta: { ...meta, ...answer } }, "question.answer");
    return replyWithQuestion(draft, id);
  },
});

export const withdrawQuestion = defineOperation({
  name: "question.withdraw",
  description: "Takes a question back. For its asker, the holder of its task, or a coordinator.",
  input: addressed,
  result: questionSchema,
  allowedWhile: "paused",
  async apply(draft, { question: id }) {
    const { meta } = await requireQuestion(draft.state, id);
    const holder = (await draft.state.get(Lease, meta.task ?? ""))?.meta.holder;
    if (![meta.askedBy, holder].includes(draft.actor.agent))
      draft.access.requireCoordinator("withdraw another's question");
    requirePendingQuestion(id, meta);
    await draft.put(Question, id, { meta: { ...meta, status: "withdrawn" } }, "question.withdraw");
    return replyWithQuestion(draft, id);
  },
});

async function replyWithQuestion(draft: Draft, id: string): Promise<QuestionView> {
  const question = await requireQuestion(draft.state, id);
  draft.ledger.copiedPaths.add(questionPath(id));
  draft.ledger.task ??= question.meta.task;
  return describeQuestion(draft.state, question);
}

async function requireSame(
  { state }: Draft,
  { key: id, meta }: StateRecord<QuestionMeta>,
  again: Asked & { to: string[] },
): Promise<void> {
  const asked = (await askedIn(state, id)) ?? again;
  if (canonicalJson({ ...asked, to: [...meta.to] }) === canonicalJson({ ...again })) return;
  throw new Refusal(
    "already_exists",
    `Another question has the id ${quote(id)}. Ask it word for word, or choose a new id.`,
  );
}

async function requireAnswerable(draft: Draft, id: string, asked: Asked): Promise<void> {
  if (asked.choices && asked.schema !== undefined)
    throw new Refusal("invalid_request", "Give `choices` or `schema`, not both.");
  const problem =
    asked.schema !== undefined && (await schemaProblem(draft, encodeValue(asked.schema, "schema")));
  if (problem) throw new Refusal("invalid_request", `schema: ${problem}`);

  if (asked.default !== undefined)
    await requireFit(draft, id, asked, asked.default, `The default of ${quote(id)}`);
}

async function requireFit(
  draft: Draft,
  id: string,
  { choices, schema }: Asked,
  value: Json,
  what: string,
): Promise<void> {
  if (choices?.some((choice) => jsonEqual(choice, value)) === false)
    throw new Refusal(
      "schema_violation",
      `${what} is none of its choices. Send one of \`choices\`, exactly.`,
      { choices },
    );
  const violation =
    schema === undefined ? undefined : await findViolation(draft, stringifyJson(schema), value);
  if (violation !== undefined)
    throw new Refusal("schema_violation", `${what} does not fit its schema: ${violation}`, {
      path: questionPath(id),
    });
}

function requirePendingQuestion(id: string, { status, answeredBy }: QuestionMeta): void {
  if (status === "pending") return;
  const by = answeredBy === undefined ? "" : ` by ${quote(answeredBy)}`;
  throw new Refusal(
    "invalid_transition",
    `The question ${quote(id)} is ${status}${by} already. To ask anew, use a new id.`,
    {
      currentStatus: status,
      allowed: [],
    },
  );
}
