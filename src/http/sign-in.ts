import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { signInLimits } from "../kernel/limits.js";
import { parseInput } from "../kernel/parse-input.js";
import type { SignIn } from "../services/sign-in/sign-in.js";

const METADATA = "/.well-known/oauth-protected-resource";
const SCOPES = ["openid", "email"];

/** The inspector's side of signing in, and what MCP clients need to. Like the inspector's files, these are no part of the API. */
export function registerSignIn(app: FastifyInstance, signIn: SignIn | undefined): void {
  const { clientId, issuer } = signIn?.options ?? {};
  const provider = issuer && clientId ? new URL(issuer).host : null;
  app.get("/ui/sign-in", () => ({ provider }));
  if (!signIn) return;
  describeMcp(app, signIn);
  if (provider) offerCodeFlow(app, signIn);
}

function offerCodeFlow(app: FastifyInstance, signIn: SignIn): void {
  const [url, secret] = [z.url({ protocol: /^https?$/ }), z.string().min(1)];
  const beginning = z.strictObject({ redirectUri: url });
  const ending = z.strictObject({
    returnedTo: url,
    attempt: z.strictObject({ state: secret, nonce: secret, verifier: secret }),
  });
  const options = { bodyLimit: signInLimits.bodyBytes };
  app.post("/ui/sign-in/begin", options, ({ body }) =>
    signIn.begin(parseInput(beginning, body, "body").redirectUri),
  );
  app.post("/ui/sign-in/finish", options, ({ body }) => {
    const { returnedTo, attempt } = parseInput(ending, body, "body");
    return signIn.finish(returnedTo, attempt);
  });
}

/** RFC 9728: a 401 points to a document, which names the provider. */
function describeMcp(app: FastifyInstance, { provider }: SignIn): void {
  for (const path of new Set(["", "/mcp", `${app.site.basePath ?? ""}/mcp`])) {
    app.get(METADATA + path, (request) => ({
      resource: publicUrl(request) + (path && "/mcp"),
      resource_name: "Stateboard",
      authorization_servers: [provider.issuer],
      bearer_methods_supported: ["header"],
      scopes_supported: SCOPES,
    }));
  }
  app.addHook("onSend", (request, reply, _payload, done) => {
    if (reply.statusCode === 401 && request.routeOptions.url === "/mcp") {
      const error = request.headers.authorization === undefined ? "" : ', error="invalid_token"';
      const challenge = `resource_metadata="${publicUrl(request)}${METADATA}/mcp", scope="${SCOPES.join(" ")}"`;
      void reply.header("www-authenticate", `Bearer ${challenge}${error}`);
    }
    done();
  });
}

/** The URL that the client used. It is only ever told back to that client, so its headers need no trust. */
function publicUrl({ headers, server }: FastifyRequest): string {
  const scheme = /^https\b/i.test(String(headers["x-forwarded-proto"])) ? "https" : "http";
  const host = /^[\w.:[\]-]+/.exec(String(headers["x-forwarded-host"] ?? headers.host))?.[0] ?? "";
  return `${scheme}://${host}${server.site.basePath ?? ""}`;
}
