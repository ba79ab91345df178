import { STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import { type FastifyBaseLogger, type FastifyInstance, LogController, fastify } from "fastify";
import { limits, admissionLimits } from "../kernel/limits.js";
import { nearest } from "../kernel/nearest.js";
import { Refusal, quote } from "../kernel/refusal.js";
import { randomText } from "../store/random.js";
import { registerInspector } from "./inspector.js";
import { registerMetrics } from "./metrics.js";
import { type Dependencies, mountRoutes } from "./mount.js";
import { registerOpenApi } from "./openapi-plugin.js";
import { problemOf, sendProblem } from "./problem.js";
import { RequestLogger, logRequest } from "./request-log.js";
import { encodeArtifactName } from "./routes/artifacts.js";
import { routes } from "./routes/index.js";
import { declineMcpSessions } from "./routes/mcp.js";
import { registerSignIn } from "./sign-in.js";
import { type Site, registerSite, withoutBasePath } from "./site.js";
import { registerWaiting } from "./waiting.js";

const LONGEST_URL_PARAMETER = 16 * 1024;
const REQUEST_ARRIVAL_MILLISECONDS = 30 * 60_000;
const LINGER_MILLISECONDS = 5000;

/** Builds the HTTP application; `server.ts` makes it listen. */
export function buildApp(
  dependencies: Dependencies,
  log: FastifyBaseLogger,
  site: Site = {},
): FastifyInstance {
  const app = fastify({
    loggerInstance: log,
    logController: new LogController({ disableRequestLogging: true }),
    childLoggerFactory: (logger, bindings) => new RequestLogger(logger, bindings),
    bodyLimit: limits.requestBytes,
    // Fastify's default would let a stalled upload hold its connection and buffer for ever.
    requestTimeout: REQUEST_ARRIVAL_MILLISECONDS,
    return503OnClosing: false,
    routerOptions: { maxParamLength: LONGEST_URL_PARAMETER },
    genReqId: ({ headers }) =>
      /^[\w.:-]{1,128}$/.exec(String(headers["x-request-id"] ?? ""))?.[0] ?? randomText(9),
    rewriteUrl: ({ method, url = "/" }) => encodeArtifactName({ method, url: withoutBasePath(url, site) }),
    // No hook runs for these.
    frameworkErrors(error, request, reply) {
      sendProblem(error, request, reply.header("x-request-id", request.id));
      logRequest(log, request, reply);
    },
    clientErrorHandler(error, socket) {
      refuseBrokenHttp(error, socket, log);
    },
  });
  app.server.maxConnections = admissionLimits.connections;
  app.decorateRequest("identity");
  app.decorateRequest("refusalCode");
  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler((request, reply) => {
    sendProblem(noSuchRoute(request.method, request.url), request, reply);
  });

  let closing = false;
  const sockets = new Set<Socket>();
  app.server.on("connection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });
  app.addHook("preClose", (done) => {
    closing = true;
    // Pools and proxies connect ahead of need, and Node would wait for such a connection as for a busy one.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    done();
  });
  app.addHook("onSend", (request, reply, _payload, done) => {
    void reply.header("x-request-id", request.id).header("x-content-type-options", "nosniff");
    // A proxy that compresses a reply changes its ETag. And one version looks different to different agents.
    if (!reply.hasHeader("cache-control")) void reply.header("cache-control", "no-store, no-transform");
    // A kept-alive connection would hold up the shutdown until it timed out.
    if (closing) void reply.header("connection", "close");
    done();
  });
  app.addHook("onResponse", (request, reply, done) => {
    logRequest(log, request, reply);
    done();
  });

  registerSite(app, site);
  registerWaiting(app, dependencies.stores);
  registerMetrics(app, dependencies.stores, dependencies.siblings);
  declineMcpSessions(app);
  registerOpenApi(app, routes);
  registerInspector(app);
  registerSignIn(app, dependencies.signIn);
  mountRoutes(app, routes, dependencies);
  return app;
}

function noSuchRoute(method: string, url: string): Refusal {
  const [path = ""] = url.split("?");
  const segments = path.split("/");
  const filled = (pattern: string): string =>
    pattern
      .split("/")
      .map((segment, index) =>
        segment.startsWith("*")
          ? segments.slice(index).join("/")
          : segment.startsWith(":")
            ? segments[index]
            : segment,
      )
      .join("/");
  const meant = nearest(`${method} ${path}`, routes, (known) => `${known.method} ${filled(known.url)}`);
  const advice = meant ? ` The nearest is ${meant.method} ${meant.url.replace(/[:*](\w+)/g, "{$1}")}.` : "";
  return new Refusal(
    "not_found",
    `There is no route ${method} ${quote(path)}.${advice} /docs lists them all.`,
  );
}

function adviceFor(parserCode: string | undefined): string {
  switch (parserCode) {
    case "HPE_LF_EXPECTED":
      return "A header holds a carriage return, as a token read from a Windows file does. Remove it.";
    case "HPE_CR_EXPECTED":
    case "HPE_INVALID_HEADER_TOKEN":
      return "A header holds a line break or another character that it may not. Remove it.";
    default:
      return "Percent-encode spaces in a URL.";
  }
}

function refuseBrokenHttp(error: Error & { code?: string }, socket: Socket, log: FastifyBaseLogger): void {
  // Node reports each further piece of a request that was refused here.
  if (socket.writableEnded) return;
  if (error.code === "ECONNRESET" || !socket.writable) {
    socket.destroy();
    return;
  }
  const refusal =
    error.code === "HPE_HEADER_OVERFLOW"
      ? new Refusal("too_large", "The URL and headers are over 16 KiB together. Shorten them.")
      : new Refusal(
          "invalid_request",
          `The request is not valid HTTP (${error.code ?? "unreadable"}). ${adviceFor(error.code)}`,
        );
  const reqId = randomText(9);
  const problem = problemOf(refusal, reqId);
  log.info({ reqId, status: problem.status, code: refusal.code, cause: error.code }, "request");
  const body = JSON.stringify(problem);
  const head = `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status] ?? ""}\r\nContent-Type: application/problem+json`;
  socket.end(`${head}\r\nContent-Length: ${Buffer.byteLength(body)}\r\nConnection: close\r\n\r\n${body}`);
  // Closing at once would reset a client that is still sending, before it reads the reply.
  setTimeout(() => socket.destroy(), LINGER_MILLISECONDS).unref();
}
