import { signInLimits } from "../kernel/limits.js";
import { nameProblem } from "../kernel/names.js";
import type { SignInOptions } from "../services/sign-in/options.js";
import { StartupError } from "../store/database/errors.js";
import { type Given, find, refusal, wholeNumber } from "./given.js";
import { type Flags, SETTINGS, SETTING_NAMES, type SettingName } from "./setting-table.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function readSignIn(flags: Flags, env: NodeJS.ProcessEnv): SignInOptions | undefined {
  const given = (name: SettingName): Given | undefined => find(name, flags, env);
  const neededBy = (needing: Given, name: SettingName): Given => {
    const needed = given(name);
    if (needed) return needed;
    throw new StartupError(`${needing.source} needs ${SETTINGS[name].variable}: ${SETTINGS[name].meaning}.`);
  };
  const [first] = SETTING_NAMES.flatMap((name) => (name.startsWith("oidc") && given(name)) || []);
  if (!first) return undefined;
  const issuer = neededBy(first, "oidcIssuer");
  const [project, secret, seconds] = [
    given("oidcProject"),
    given("oidcClientSecret"),
    given("oidcSessionSeconds"),
  ];
  // Google vouches for every Google account, and gives a service account a token for any audience.
  const isOpenToAll = issuerUrl(issuer).host === "accounts.google.com";
  const domains = isOpenToAll ? neededBy(issuer, "oidcEmailDomains") : given("oidcEmailDomains");
  const problem = project && nameProblem(project.text);
  if (problem) throw new StartupError(`${project.source} ${problem}.`);
  return {
    issuer: issuer.text,
    audiences: list(
      neededBy(issuer, "oidcAudience"),
      /./,
      "one audience, or several with commas between them",
    ),
    agentClaim: given("oidcAgentClaim")?.text,
    emailDomains:
      domains &&
      list(domains, /^[\w.-]+$/, "domains such as example.com").map((domain) => domain.toLowerCase()),
    project: project?.text,
    adminGroup: given("oidcAdminGroup")?.text,
    groupsClaim: given("oidcGroupsClaim")?.text,
    clientId: (secret ? neededBy(secret, "oidcClientId") : given("oidcClientId"))?.text,
    clientSecret: secret?.text,
    sessionSeconds: seconds && wholeNumber(seconds, 1, signInLimits.longestSessionSeconds),
  };
}

function issuerUrl(given: Given): URL {
  const url = /^https?:\/\/[^?#@\s]+$/.test(given.text) ? URL.parse(given.text) : null;
  if (!url || url.pathname.includes("/.well-known/"))
    throw refusal(given, "the provider's issuer, such as https://login.example.com, without /.well-known/…");
  if (url.protocol === "http:" && !LOOPBACK.test(url.hostname))
    throw refusal(given, "an https URL, since whoever can change the provider's keys can sign in as anyone");
  return url;
}

function list(given: Given, each: RegExp, expected: string): string[] {
  const items = given.text.split(",").map((item) => item.trim());
  if (items.every((item) => each.test(item))) return items;
  throw refusal(given, expected);
}
