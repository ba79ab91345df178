import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { stringifyJson } from "../kernel/json/index.js";
import { describeBytes, limits } from "../kernel/limits.js";
import { type ErrorCode, Refusal, asRefusal, errorCatalogue } from "../kernel/refusal.js";
import * as schemas from "../kernel/schemas.js";
import { DatabaseUnavailable, sqlState } from "../store/database/index.js";

export const problemSchema = z
  .looseObject({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(errorCatalogue) as [ErrorCode]).describe("Stable; branch on this."),
    detail: z.string().describe("The cause and the fix."),
    requestId: z.string(),
    opIndex: z.int().optional().describe("The refused operation of a commit."),
    path: z.string().optional(),
    paths: z.array(z.string()).optional().describe("The fields that would not fit a migration."),
    current: z
      .object({
        version: schemas.version,
        updatedBy: z.string().optional(),
        value: schemas.jsonValue.optional(),
      })
      .optional()
      .describe("On a conflict. `value` is there only if the agent may read it."),
    proposal: z.object({ id: z.string() }).optional().describe("With `queued`: where the write was kept."),
    outcomeUnknown: z.boolean().optional().describe("With `unavailable`: the write may have been applied."),
  })
  .meta({ id: "Problem", description: "An RFC 9457 problem." });

export function problemOf(
  { code, detail, members }: Refusal,
  requestId: string,
): { status: number } & Record<string, unknown> {
  const { title, status } = errorCatalogue[code];
  return {
    type: `urn:stateboard:error:${code}`,
    title,
    code,
    detail,
    ...members,
    status: members.status ?? status,
    requestId,
  };
}

export function sendProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const refusal = asRefusal(error) ?? refusalForFailure(error, request);
  const problem = problemOf(refusal, request.id);
  if (problem.status === 429 || problem.status === 503)
    void reply.header("retry-after", Math.ceil(refusal.members.retryAfterSeconds ?? 1));
  if (problem.status === 401) void reply.header("www-authenticate", "Bearer");
  if (error instanceof Refusal && error.code === "internal")
    request.log.error({ cause: error.detail }, "a request failed");
  if (problem.status === 413 || problem.status === 429) {
    // Fastify would close the connection, and a client that is still sending would get a reset in place of the reply.
    void reply.removeHeader("connection");
    request.raw.unpipe().resume();
  }
  request.refusalCode = refusal.code;
  void reply.code(problem.status).type("application/problem+json").send(stringifyJson(problem));
}

function refusalForFailure(error: unknown, request: FastifyRequest): Refusal {
  if (error instanceof DatabaseUnavailable) {
    request.log.warn({ cause: error.message }, "the database is unavailable");
    const outcomeUnknown = error.outcomeUnknown && request.method !== "GET";
    const detail = outcomeUnknown
      ? "The database did not answer, so the write may or may not have been applied. Retry with the same Idempotency-Key to settle it."
      : "The database is unavailable, and nothing was applied. Retry shortly.";
    return new Refusal("unavailable", detail, { outcomeUnknown });
  }
  const {
    code,
    statusCode = 500,
    message = "",
    stack,
  } = error as { code?: string; statusCode?: number; message?: string; stack?: string };
  if (code === "FST_ERR_CTP_BODY_TOO_LARGE") {
    return new Refusal(
      "too_large",
      `The request is over ${describeBytes(limits.requestBytes)}. Split it, or store the data as an artifact.`,
    );
  }
  if (code === "FST_ERR_BAD_URL") {
    return new Refusal(
      "invalid_request",
      "The URL has a bad escape. Percent-encode it as UTF-8, and write % itself as %25.",
    );
  }
  if (statusCode < 500 || code === "ECONNRESET")
    return new Refusal("invalid_request", `The request could not be read: ${message}.`);
  // The error's other members can hold rows, and so values.
  request.log.error({ err: { message, stack, sqlState: sqlState(error) } }, "a request failed");
  return new Refusal("internal", "The server failed. Its log has the cause under this requestId.");
}
