import { UnsecuredJWT, exportJWK, generateKeyPair } from "jose";
import { describe, expect, test } from "vitest";
import { freshDatabase } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { databaseEnv, spawnServer } from "../support/process.js";
import { refused } from "../support/server.js";
import { watch } from "../watch/support.js";
import { AUDIENCE, startProvider } from "./provider.js";
import { refusedFor, useSignIn } from "./support.js";

const site = useSignIn();
const ANN = "person:ann@example.com";
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const operator = () => site.person({ email: "olga@example.com", groups: ["operators"] });

async function strangersKey(kid) {
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  return { ...(await exportJWK(privateKey)), alg: "RS256", kid };
}

test("a person has the roles that a spec gives their address, and the audit log names them", async () => {
  const lead = await site.board.workflow({
    agents: { [ANN]: { roles: ["editor"] } },
    fields: { draft: { write: ["role:editor"] } },
  });
  const ann = await site.person({ roles: ["coordinator"], admin: true });
  expect(await ann.ok.get("/v1/whoami")).toMatchObject({
    agent: ANN,
    admin: false,
    tokenId: null,
    signedIn: true,
  });
  await ann.in(lead.id).ok.put("/fields/draft", { value: "Hello" });
  expect((await lead.all("/audit")).at(-1)).toMatchObject({ agent: ANN });
  expect(await ann.in(lead.id).put("/fields/shared/a", { value: 1 })).toMatchObject(
    refused(403, "forbidden"),
  );
  expect(await ann.as("lead").get("/v1/whoami")).toMatchObject(refused(403, "forbidden"));
  const bob = await site.person({ email: "bob@example.com" });
  expect(await bob.in(lead.id).get()).toMatchObject(refused(404, "not_found"));
});

test.each([
  [{ iss: "https://other.example.com" }, /issuer is "https:\/\/other.example.com"/],
  [{ iss: undefined }, /issuer is missing/],
  [{ aud: "another-api" }, /audience is "another-api"\. Get one for "https:/],
  [{ aud: "public" }, /audience is "public"/],
  [{ aud: undefined }, /audience/],
  [{ exp: inSeconds(-1) }, /has expired/],
  [{ exp: inSeconds(-7200) }, /has expired/],
  [{ exp: undefined }, /missing required "exp"/],
  [{ nbf: inSeconds(3000) }, /not valid yet/],
  [{ email_verified: false }, /"ann@example.com" is not verified/],
  [{ email_verified: "false" }, /not verified/],
  [{ email_verified: undefined }, /`email_verified` is missing/],
  [{ email_verified: false, xms_edov: true }, /not verified/],
  [{ email: undefined }, /no text in the claim "email"/],
  [{ email: ["ann@example.com"] }, /no text in the claim "email"/],
  [{ email: "*@example.com" }, /must not contain/],
  [{ email: "a\0@example.com" }, /control characters/],
])("%j is refused with the cause", async (claims, cause) => {
  expect(await site.whoami(claims)).toMatchObject(refusedFor(cause));
});

test("a token that the provider's keys did not sign is refused with the cause", async () => {
  const [{ kid, n }] = site.provider.keys;
  const claims = { iss: site.provider.issuer, aud: AUDIENCE, exp: inSeconds(3600) };
  const whoami = (token) => site.with(token).get("/v1/whoami");
  const publicKeyAsSecret = { kty: "oct", k: n, alg: "HS256", kid };
  expect(await site.whoami({}, { key: publicKeyAsSecret })).toMatchObject(refusedFor(/algorithm/));
  expect(await whoami(new UnsecuredJWT(claims).encode())).toMatchObject(refusedFor(/algorithm/));
  expect(await site.whoami({}, { key: await strangersKey(kid) })).toMatchObject(refusedFor(/signature/));
  for (const opaque of ["ya29.a0Af", "a.b.c", "a.b.c.d.e", ".", "2YotnFZFEjr1zCsicMWpAA"])
    expect(await whoami(opaque)).toMatchObject(refusedFor(/opaque/));
});

test.each([
  ["a list of audiences", { aud: ["account", AUDIENCE] }, { agent: ANN }],
  ["Cognito's string", { email_verified: "true" }, { agent: ANN }],
  ["Entra's claim", { email_verified: undefined, xms_edov: true }, { agent: ANN }],
  ["a clock that is a little ahead", { nbf: inSeconds(30) }, { agent: ANN }],
  [
    "a letter that only looks like K",
    { email: "\u212Aim@example.com" },
    { agent: "person:\u212Aim@example.com" },
  ],
  ["an expiry beyond any date", { exp: 1e300 }, { expiresAt: "9999-12-31T00:00:00.000Z" }],
  ["one group as a string", { groups: "operators" }, { admin: true }],
  ["a group that only starts alike", { groups: "operators-to-be" }, { admin: false }],
  ["no groups", { groups: null }, { admin: false }],
])("%s is understood", async (_name, claims, body) => {
  expect(await site.whoami(claims)).toMatchObject({ status: 200, body });
});

test("an admin by group mints agents' tokens, which outlast the sign-in, and no admin's or person's", async () => {
  const olga = await operator();
  expect(await olga.ok.post("/v1/tokens", { agent: "worker" })).toMatchObject({
    createdBy: "person:olga@example.com",
    expiresAt: null,
  });
  for (const request of [{ agent: "spare", admin: true }, { agent: ANN }, { agent: "a", project: "other" }])
    expect(await olga.post("/v1/tokens", request)).toMatchObject(refused(403, "forbidden"));
  expect(await (await site.person()).post("/v1/tokens", { agent: "a" })).toMatchObject(
    refused(403, "forbidden"),
  );
  for (const pattern of ["*", "per*", "person:*", "person:a*", ANN])
    expect(await olga.post("/v1/tokens", { agent: "a", actAs: ["w*", pattern] })).toMatchObject(
      refused(403, "forbidden"),
    );
  await olga.ok.post("/v1/tokens", { agent: "a", actAs: ["personal-*", "per"] });
  expect(await olga.as(ANN).ok.get("/v1/whoami")).toMatchObject({ actedBy: "person:olga@example.com" });
});

test("a person who is named with capitals is told why that does not match", async () => {
  const [olga, ann] = [await operator(), await site.person()];
  const named = ["person:Ann@example.com"];
  const { id } = await olga.ok.post("/v1/workflows", { fields: { note: { write: named } } });
  const at = `/v1/workflows/${id}`;
  await olga.ok.post(`${at}/questions`, { id: "q", title: "Why?", to: named });
  await olga.ok.post(`${at}/approvals`, { id: "a", title: "Pay", approvers: named });
  for (const { body } of [
    await ann.put(`${at}/fields/note`, { value: 1 }),
    await ann.post(`${at}/questions/q/answer`, { value: 1 }),
    await ann.post(`${at}/commits`, { ops: [{ op: "approval.decide", approval: "a", decision: "approve" }] }),
  ])
    expect(body.detail).toContain('"person:Ann@example.com" is another name');
});

test("a stream and a long poll end when the token expires", async () => {
  const lead = await site.board.workflow();
  const ann = (await site.person()).in(lead.id);
  const poll = ann.get("/audit?after=1&waitSeconds=200");
  const stream = await watch(ann, "?after=0");
  await stream.reach(1);
  site.skip(3601);
  await lead.ok.put("/fields/shared/a", { value: 1 });
  expect((await stream.end()).lastId).toBe("1");
  expect(await poll).toMatchObject(refusedFor(/has expired\. Sign in again/));
  site.skip(-3601);
});

describe("keys", () => {
  const lasting = { exp: inSeconds(7 * 86_400) };
  const fetches = () => site.provider.requests.filter((url) => url === "/jwks").length;

  test("a new key works at once, and a withdrawn one for at most 10 minutes", async () => {
    const old = await site.person(lasting);
    await site.provider.rotate();
    expect(await site.whoami()).toMatchObject({ status: 200 });
    await old.ok.get("/v1/whoami");
    site.provider.restart({ keys: site.provider.keys.slice(0, 1) });
    site.skip(600);
    expect(await old.get("/v1/whoami")).toMatchObject(refusedFor(/signing key is not among/));
  });

  test("known keys cost the provider nothing, and unknown ones share its fetches", async () => {
    const [before, key] = [fetches(), await strangersKey("unknown")];
    await Promise.all(Array.from({ length: 20 }, () => site.whoami()));
    expect(fetches()).toBe(before);
    const stranger = await site.person({}, { key });
    await Promise.all(Array.from({ length: 50 }, () => stranger.get("/v1/whoami")));
    expect(fetches() - before).toBeLessThan(10);
  });

  test("in an outage, known keys serve for a day, and agents' tokens go on", async () => {
    const agent = await site.board.agent("worker");
    site.provider.down = true;
    site.skip(3600);
    expect(await site.whoami(lasting)).toMatchObject({ status: 200 });
    expect(await site.whoami(lasting, { kid: "newer" })).toMatchObject(refused(503, "unavailable"));
    site.skip(86_400);
    expect(await site.whoami(lasting)).toMatchObject(refusedFor(/identity provider is unavailable/, 503));
    await agent.ok.get("/v1/whoami");
  });

  test("a server starts while the provider is down, and lets people in once it is back", async () => {
    site.provider.down = true;
    await site.configure();
    await (await site.board.agent("worker")).ok.get("/v1/whoami");
    expect(await site.whoami()).toMatchObject(refused(503, "unavailable"));
    site.provider.down = false;
    expect(await site.whoami()).toMatchObject({ status: 200 });
  });
});

describe("other settings", () => {
  test("another claim names the person, and can name no agent, role or the server", async () => {
    await site.configure({ agentClaim: "sub", project: "acme", groupsClaim: "realm_access.roles" });
    for (const sub of ["system", "admin", "role:coordinator", "auth0|AbC"])
      expect((await site.whoami({ sub, email_verified: false })).body).toMatchObject({
        agent: `person:${sub}`,
        project: "acme",
        admin: false,
      });
    const admin = await site.person({ realm_access: { roles: ["operators"] } });
    expect(await admin.ok.get("/v1/whoami")).toMatchObject({ admin: true });
    expect(await admin.with({ "stateboard-project": "default" }).get("/v1/whoami")).toMatchObject(
      refused(403, "forbidden"),
    );
  });

  test("only verified addresses of the listed domains get in", async () => {
    const groupsClaim = "https://example.com/groups";
    await site.configure({ emailDomains: ["example.com"], agentClaim: "sub", groupsClaim });
    expect((await site.whoami({ [groupsClaim]: ["operators"] })).body).toMatchObject({ admin: true });
    for (const email of ["ann@notexample.com", "ann@example.com.example.org", "ann@eu.example.com"])
      expect(await site.whoami({ email })).toMatchObject(refusedFor(/is at no domain/));
    expect(await site.whoami({ email_verified: false })).toMatchObject(refusedFor(/not verified/));
  });

  test.each(["", "/"])("an issuer that ends in %j may be set the other way", async (issuerEnd) => {
    const provider = await startProvider({ issuerEnd });
    const issuer = provider.origin + (issuerEnd ? "" : "/");
    await site.configure({ issuer });
    const whoami = async (claims) => site.with(await provider.sign(claims)).get("/v1/whoami");
    expect(await whoami()).toMatchObject({ status: 200 });
    expect(await whoami({ iss: issuer })).toMatchObject(refusedFor(/issuer/));
    provider.close();
  });

  test("a provider that calls itself something else is not trusted", async () => {
    const provider = await startProvider({ issuerEnd: "/tenant" });
    await site.configure({ issuer: provider.origin });
    const reply = await site.with(await provider.sign({ iss: provider.origin })).get("/v1/whoami");
    expect(reply).toMatchObject(refusedFor(/calls itself .*tenant/, 503));
    provider.close();
  });
});

test("`stateboard serve` lets a person in", async ({ onTestFinished }) => {
  const database = await freshDatabase();
  const env = { STATEBOARD_OIDC_ISSUER: site.provider.issuer, STATEBOARD_OIDC_AUDIENCE: AUDIENCE };
  const server = await spawnServer({ env: { ...databaseEnv(database.target), ...env } });
  onTestFinished(() => server.kill().then(() => database.drop()));
  const identity = await callerWith(server, await site.provider.sign()).ok.get("/v1/whoami");
  expect(identity).toMatchObject({ agent: ANN, project: "default" });
});
