import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, test } from "vitest";
import { Caller } from "../support/http.js";
import { refused } from "../support/server.js";
import { watch } from "../watch/support.js";
import { CLIENT_SECRET } from "./provider.js";
import { refusedFor, useSignIn } from "./support.js";

const site = useSignIn();
const anyone = (headers) => new Caller(site.board.url, headers);
const finish = (body) => anyone().post("/ui/sign-in/finish", body);

async function returnAs(login) {
  const [redirectUri] = site.provider.redirectUris;
  const { url, attempt } = await anyone().ok.post("/ui/sign-in/begin", { redirectUri });
  return { returnedTo: (await site.provider.visit(url, login)).href, attempt };
}

const session = async (login) => site.with((await finish(await returnAs(login))).body.token);

test("a sign-in gives a session of 8 hours, though the access token is opaque and the ID token thin", async () => {
  const reply = await finish(await returnAs("olga"));
  expect(reply.headers.has("set-cookie")).toBe(false);
  const olga = site.with(reply.body.token);
  const identity = await olga.ok.get("/v1/whoami");
  expect(identity).toMatchObject({ agent: "person:olga@example.com", admin: true, signedIn: true });
  expect(await olga.post("/v1/tokens", { agent: "a", admin: true })).toMatchObject(refused(403, "forbidden"));
  site.skip(7 * 3600);
  await olga.ok.get("/v1/whoami");
  site.skip(3600);
  expect(await olga.get("/v1/whoami")).toMatchObject(refusedFor(/has expired\. Sign in again/));

  await site.board.agent("worker", { ttlSeconds: 1 });
  site.skip(2);
  await session("ann");
  const listed = (await site.board.admin.all("/v1/tokens")).map(({ agent }) => agent);
  expect(listed).toEqual(["worker", "person:ann@example.com"]);
});

test("signing out ends that session and its streams, and no other", async () => {
  const lead = await site.board.workflow();
  const [ann, elsewhere] = [await session("ann"), await session("ann")];
  const pathOf = async (caller) => `/v1/tokens/${(await caller.ok.get("/v1/whoami")).tokenId}`;
  const stream = await watch(ann.in(lead.id));
  expect(await ann.delete(await pathOf(elsewhere))).toMatchObject(refused(403, "forbidden"));
  await ann.ok.delete(await pathOf(ann));
  await stream.end();
  expect(await ann.get("/v1/whoami")).toMatchObject(refusedFor(/revoked\. Sign in again/));
  await elsewhere.ok.get("/v1/whoami");
});

test("an unverified address, a denial and a used code are refused with the cause", async () => {
  expect(await finish(await returnAs("mallory"))).toMatchObject(refusedFor(/not verified/));
  expect(await finish(await returnAs("nobody"))).toMatchObject(refusedFor(/access_denied/));
  const returned = await returnAs("ann");
  await finish(returned);
  expect(await finish(returned)).toMatchObject(refusedFor(/invalid_grant/));
});

test.each([
  ["state", /state/],
  ["nonce", /nonce/],
  ["verifier", /invalid_grant/],
])("another attempt's %s is refused", async (name, cause) => {
  const { returnedTo, attempt } = await returnAs("ann");
  const reply = await finish({ returnedTo, attempt: { ...attempt, [name]: "x".repeat(43) } });
  expect(reply).toMatchObject(refusedFor(cause));
});

test("bad input is a 400, and a provider that is down a 503", async () => {
  for (const body of [{}, { redirectUri: "javascript:1" }, { redirectUri: 1 }, "{"])
    expect(
      await anyone({ "content-type": "application/json" }).post("/ui/sign-in/begin", body),
    ).toMatchObject(refused(400, "invalid_request"));
  expect(await finish({ returnedTo: "http://127.0.0.1/" })).toMatchObject(refused(400, "invalid_request"));
  const returned = await returnAs("ann");
  site.provider.down = true;
  expect(await finish(returned)).toMatchObject(refused(503, "unavailable"));
  site.provider.down = false;
});

test("a client with a secret signs in, and a wrong secret is named", async () => {
  await site.configure({ clientId: "confidential", clientSecret: CLIENT_SECRET, sessionSeconds: 600 });
  const ann = await session("ann");
  await ann.ok.get("/v1/whoami");
  site.skip(600);
  expect(await ann.get("/v1/whoami")).toMatchObject(refusedFor(/expired/));
  await site.configure({ clientId: "confidential", clientSecret: "wrong" });
  expect(await finish(await returnAs("ann"))).toMatchObject(refusedFor(/invalid_client/));
});

test("an MCP client finds the provider from a 401, signs in, and writes as the person", async () => {
  const url = new URL("/mcp", site.board.url);
  await site.configure({ audiences: [url.href] });
  const lead = await site.board.workflow({ fields: { note: { write: ["*"] } } });
  const kept = {};
  const authProvider = {
    redirectUrl: site.provider.redirectUris[0],
    clientMetadata: {},
    clientInformation: () => ({ client_id: "public" }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => (kept.verifier = verifier),
    redirectToAuthorization: async (to) => (kept.returnedTo = await site.provider.visit(to, "ann")),
  };
  const transport = () => new StreamableHTTPClientTransport(url, { authProvider });
  const first = transport();
  await expect(new Client({ name: "test", version: "1" }).connect(first)).rejects.toThrow(UnauthorizedError);
  await first.finishAuth(kept.returnedTo.searchParams.get("code"));

  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport());
  await client.callTool({ name: "write", arguments: { workflow: lead.id, path: "note", value: "Hi" } });
  await client.close();
  expect((await lead.all("/audit")).at(-1)).toMatchObject({ agent: "person:ann@example.com" });
});

test("behind a proxy, the challenge and the metadata name the public URL", async () => {
  await site.configure({}, { basePath: "/board" });
  const proxied = anyone({ "x-forwarded-proto": "https", host: "ai.example.com" });
  const challenge = async (caller, path) => (await caller.post(path, {})).headers.get("www-authenticate");
  const expected =
    'Bearer resource_metadata="https://ai.example.com/board/.well-known/oauth-protected-resource/mcp", scope="openid email"';
  expect(await challenge(proxied, "/board/mcp")).toBe(expected);
  expect(await challenge(proxied.with({ authorization: "Bearer x" }), "/mcp")).toBe(
    `${expected}, error="invalid_token"`,
  );
  expect(await challenge(proxied, "/v1/workflows")).toBe("Bearer");
  for (const path of [
    "/board/.well-known/oauth-protected-resource/mcp",
    "/.well-known/oauth-protected-resource/board/mcp",
  ])
    expect(await proxied.ok.get(path)).toMatchObject({
      resource: "https://ai.example.com/board/mcp",
      authorization_servers: [site.provider.issuer],
    });
});

test("without sign-in, nothing of it is offered", async () => {
  await site.board.restart({ signIn: undefined });
  expect(await anyone().ok.get("/ui/sign-in")).toEqual({ provider: null });
  expect((await anyone().post("/mcp", {})).headers.get("www-authenticate")).toBe("Bearer");
  expect((await anyone().get("/.well-known/oauth-protected-resource/mcp")).status).toBe(404);
  expect(await site.whoami()).toMatchObject(refusedFor(/not known/));
});
