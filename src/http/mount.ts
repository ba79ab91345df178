import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { type Json, canonicalJsonInSteps, stringifyJson } from "../kernel/json/index.js";
import { admissionLimits } from "../kernel/limits.js";
import { parseInput } from "../kernel/parse-input.js";
import { type ErrorCode, Refusal } from "../kernel/refusal.js";
import type { Identity } from "../services/identity.js";
import type { SignIn } from "../services/sign-in/sign-in.js";
import type { Stores } from "../store/schemas/stores.js";
import type { Siblings } from "../store/siblings.js";
import { finishSteps } from "../store/yielding.js";
import { Capacity } from "./admission-capacity.js";
import { AcceptPriority, ArrivalPace, RefusalPace } from "./admission-pacing.js";
import { Admission, type ServerLoad } from "./admission.js";
import type { Authenticate } from "./authenticate.js";
import { refuseFragmentOrForm } from "./body-headers.js";
import { Call } from "./call.js";
import { alreadyHas, refuseUncheckedCondition, requireMatch } from "./conditions.js";
import { refuseIfMoved } from "./moved-project.js";
import { readBody } from "./read-body.js";
import type { Route } from "./route.js";

declare module "fastify" {
  interface FastifyRequest {
    identity: Identity | undefined;
    admission: Admission | undefined;
    refusalCode: ErrorCode | undefined;
  }
  interface FastifyContextConfig {
    definition?: Route;
  }
}

/** Other requests run between the passes over a larger body. */
const LARGE_BODY_BYTES = 128 * 1024;

/** What the routes run on. */
export interface Dependencies {
  readonly stores: Stores;
  readonly siblings?: Siblings | undefined;
  readonly authenticate: Authenticate;
  readonly signIn?: SignIn | undefined;
}

export function mountRoutes(
  app: FastifyInstance,
  routes: readonly Route[],
  dependencies: Dependencies,
): void {
  const server = {
    capacity: new Capacity("server"),
    accepts: new AcceptPriority(),
    arrivals: new ArrivalPace(),
    refusals: new RefusalPace(),
  };
  app.server.on("connection", server.accepts.onConnection);
  app.decorateRequest("admission");
  // A body is JSON whatever its content type says. That is safe only because tokens never travel in cookies.
  void app.register((scope, _options, done) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", { parseAs: "buffer" }, (_request, bytes, parsed) => {
      parsed(null, bytes);
    });
    for (const definition of routes)
      if (!definition.streamsBody) mount(scope, definition, dependencies, server);
    done();
  });
  void app.register((scope, _options, done) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", (_request, _stream, parsed) => {
      parsed(null);
    });
    for (const definition of routes)
      if (definition.streamsBody) mount(scope, definition, dependencies, server);
    done();
  });
}

function mount(
  app: FastifyInstance,
  definition: Route,
  dependencies: Dependencies,
  server: ServerLoad,
): void {
  const wildcard = /\*(\w+)$/.exec(definition.url)?.[1];
  let schemas: ReturnType<typeof compileSchemas> | undefined;
  const writes = definition.method !== "GET";
  const checksConditions = ["If-Match", "If-None-Match"].some((name) => definition.headers?.[name]);

  async function answer(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    schemas ??= compileSchemas(definition);
    const inUrl = request.params as Record<string, string>;
    const params = parseInput(schemas.params, wildcard ? { ...inUrl, [wildcard]: inUrl["*"] } : inUrl, "url");
    const query = parseInput(schemas.query, { ...(request.query as object) }, "query");
    if (writes && !checksConditions) refuseUncheckedCondition(request.headers);
    if (!writes && !checksConditions && definition.replyType) requireMatch(request.headers);
    const sent = definition.streamsBody ? undefined : await readBody(request, definition);
    const isLarge = request.body instanceof Buffer && request.body.length > LARGE_BODY_BYTES;
    if (isLarge) await setImmediate();
    const body = checkBody(definition, schemas.body, sent);
    const sentText =
      isLarge && request.headers["idempotency-key"] !== undefined
        ? await finishSteps(canonicalJsonInSteps(sent ?? {}))
        : undefined;
    void reply.code(definition.status ?? 200);
    const { stores } = dependencies;
    const project = request.identity?.project;
    const store =
      project === undefined ? stores.shared : (stores.find(project) ?? (await stores.waitFor(project)));
    const call = new Call(store, request, reply, { params, query, body, sent, sentText });
    let result;
    try {
      result = await definition.handle(call);
    } catch (error) {
      await refuseIfMoved(call, error);
      throw error;
    }
    if (result === undefined) {
      if (definition.replyType) request.admission?.send(admissionLimits.streamBytes);
      return;
    }
    await refuseIfMoved(call);
    if (!writes && isUnchanged(request, reply, checksConditions)) {
      void reply.code(304).send();
      return;
    }
    const text = stringifyJson(result);
    request.admission?.send(text.length);
    void reply.type("application/json; charset=utf-8").send(text);
  }

  app.route({
    method: definition.method,
    url: definition.url.replace(/\*\w+$/, "*"),
    config: { definition },
    // Before the body is read, so that a caller with no token cannot make the server buffer one.
    async onRequest(request, reply) {
      if (definition.open) return;
      const turn = server.arrivals.turnFor(request.headers.authorization ?? "");
      if (turn) await turn;
      request.identity = await dependencies.authenticate(request.headers);
      if (writes) refuseFragmentOrForm(request);
      request.admission = new Admission(server, request.identity, reply);
    },
    async onError({ headers }, reply, error) {
      // A reply that is pipelined behind another has no socket yet. Those are not held, as nothing bounds their number.
      if (!(error instanceof Refusal) || error.code !== "rate_limited" || !reply.raw.socket) return;
      const delay = server.refusals.delayFor(headers.authorization ?? "");
      if (delay > 0) await sleep(delay);
    },
    preParsing(request, _reply, body, done) {
      const streamBytes = definition.streamsBody ? dependencies.stores.shared.blobs.uploadBytes : undefined;
      done(null, request.admission?.receive(request, body, streamBytes));
    },
    async handler(request, reply) {
      const { admission, body } = request;
      if (definition.relays) admission?.relay();
      // A streamed body comes at the client's pace, which must not hold a slot.
      if (!admission || definition.streamsBody || definition.relays) await answer(request, reply);
      else await admission.run(body instanceof Buffer ? body.length : 0, () => answer(request, reply));
      return reply;
    },
  });
}

/** Checks a read's conditions against the ETag that its handler has set, if any. */
function isUnchanged({ headers }: FastifyRequest, reply: FastifyReply, etagCoversReply: boolean): boolean {
  const etag = reply.getHeader("etag") as string | undefined;
  requireMatch(headers, ...(etag === undefined ? [] : [etag]));
  return alreadyHas(headers, etagCoversReply ? etag : undefined);
}

/** At a route's first request, so that starting pays for no route. */
function compileSchemas({ params = {}, query = {}, body }: Route) {
  return {
    params: z.compile(z.object(params)),
    query: z.compile(z.strictObject(query)),
    body: body && z.compile(body),
  };
}

function checkBody({ bodyTypes, streamsBody }: Route, body: Route["body"], sent: Json | undefined): unknown {
  if (streamsBody) return undefined;
  if (body)
    return parseInput(
      body,
      sent === undefined && (bodyTypes?.includes("application/json") ?? true) ? {} : sent,
      "body",
    );
  // A precondition in a body that nothing reads would be ignored.
  if (sent === undefined || stringifyJson(sent) === "{}") return undefined;
  throw new Refusal("invalid_request", "This route takes no body. Pass its options in the query string.");
}
