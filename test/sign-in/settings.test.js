import { expect, test } from "vitest";
import { readSettings } from "../../src/start/settings.js";

const variables = (settings) =>
  Object.fromEntries(Object.entries(settings).map(([name, text]) => [`STATEBOARD_OIDC_${name}`, text]));
const read = (settings) => readSettings({}, variables(settings)).signIn;
const least = { ISSUER: "https://login.example.com/", AUDIENCE: "board" };

test("every variable is read", () => {
  expect(
    read({
      ...least,
      AUDIENCE: "board, api://board",
      AGENT_CLAIM: "oid",
      EMAIL_DOMAINS: "Example.com,example.org",
      PROJECT: "acme",
      ADMIN_GROUP: "Site Operators",
      GROUPS_CLAIM: "roles",
      CLIENT_ID: "inspector",
      CLIENT_SECRET: "secret",
      SESSION_SECONDS: "600",
    }),
  ).toEqual({
    issuer: least.ISSUER,
    audiences: ["board", "api://board"],
    agentClaim: "oid",
    emailDomains: ["example.com", "example.org"],
    project: "acme",
    adminGroup: "Site Operators",
    groupsClaim: "roles",
    clientId: "inspector",
    clientSecret: "secret",
    sessionSeconds: 600,
  });
});

test.each([
  [{ AUDIENCE: "" }, "ISSUER needs STATEBOARD_OIDC_AUDIENCE"],
  [{ ISSUER: "" }, "AUDIENCE needs STATEBOARD_OIDC_ISSUER"],
  [{ CLIENT_SECRET: "secret" }, "SECRET needs STATEBOARD_OIDC_CLIENT_ID"],
  [{ ISSUER: "https://accounts.google.com" }, "needs STATEBOARD_OIDC_EMAIL_DOMAINS"],
  [{ ISSUER: "login.example.com" }, "such as https://"],
  [{ ISSUER: "https://login.example.com/.well-known/openid-configuration" }, "without /.well-known"],
  [{ ISSUER: "http://login.example.com" }, "an https URL"],
  [{ AUDIENCE: "a,,b" }, "AUDIENCE must be"],
  [{ EMAIL_DOMAINS: "*.example.com" }, "domains such as"],
  [{ PROJECT: "a/b" }, "PROJECT must not contain"],
  [{ SESSION_SECONDS: "8h" }, "a whole number"],
])("%j stops the start", (settings, message) => {
  expect(() => read({ ...least, ...settings })).toThrow(message);
});
