import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { SignJWT, exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";

export const AUDIENCE = "https://stateboard.example.com/mcp";
export const CLIENT_SECRET = "s3cr3t-of.the_client";

const PEOPLE = {
  ann: { email: "Ann@Example.com", email_verified: true, groups: ["staff"] },
  olga: { email: "olga@example.com", email_verified: true, groups: ["staff", "operators"] },
  mallory: { email: "ann@example.com", email_verified: false },
};

// The library's own pages load a font from outside.
const LOGIN_PAGE = `<!doctype html><title>Log in</title><link rel="icon" href="data:,">
<form method="post"><label>Login <input name="login"></label><button>Continue</button></form>`;

async function newKey(alg, kid) {
  const { privateKey } = await generateKeyPair(alg, { extractable: true });
  return { ...(await exportJWK(privateKey)), alg, kid };
}

/** A real `oidc-provider` on loopback. A login that is not in `PEOPLE` is denied. */
export async function startProvider({ issuerEnd = "" } = {}) {
  let oidc, handle;
  const server = createServer((request, response) => {
    provider.requests.push(request.url);
    if (provider.down) request.socket.destroy();
    else if (request.url.startsWith("/interaction/")) void logIn(request, response);
    else handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;

  const provider = {
    origin,
    issuer: origin + issuerEnd,
    keys: [await newKey("RS256", "first")],
    redirectUris: ["http://127.0.0.1/callback"],
    requests: [],
    down: false,

    /** Starts over with changed `keys` or `redirectUris`. */
    restart(changes) {
      Object.assign(provider, changes);
      oidc = new Provider(provider.issuer, configuration(provider));
      handle = oidc.callback();
    },

    /** Signs with a new key from now on. */
    async rotate() {
      const key = await newKey("RS256", `key-${provider.requests.length}`);
      provider.restart({ keys: [key, ...provider.keys] });
    },

    /** For claims that this provider would not issue, and others do. */
    sign(claims, { key = provider.keys[0], ...header } = {}) {
      const usual = { iss: provider.issuer, aud: AUDIENCE, sub: "ann", exp: Date.now() / 1000 + 3600 };
      return new SignJWT({ ...usual, ...PEOPLE.ann, ...claims })
        .setProtectedHeader({ alg: key.alg, kid: key.kid, ...header })
        .sign(key);
    },

    /** Does what a browser would at an authorization URL, and gives the URL that it is sent back to. */
    async visit(url, login) {
      const cookies = new Map();
      for (url = new URL(url); url.origin === origin;) {
        const response = await fetch(url, {
          redirect: "manual",
          headers: { cookie: [...cookies.values()].join("; ") },
          ...(url.pathname.startsWith("/interaction/") && { method: "POST", body: `login=${login}` }),
        });
        if (!response.headers.has("location")) throw new Error(await response.text());
        for (const cookie of response.headers.getSetCookie())
          cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
        url = new URL(response.headers.get("location"), url);
      }
      return url;
    },

    close: () => server.close().closeAllConnections(),
  };

  async function logIn(request, response) {
    if (request.method === "GET") return response.setHeader("content-type", "text/html").end(LOGIN_PAGE);
    const accountId = new URLSearchParams(await text(request)).get("login");
    if (!PEOPLE[accountId]) return oidc.interactionFinished(request, response, { error: "access_denied" });
    const { params } = await oidc.interactionDetails(request, response);
    const grant = new oidc.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    if (params.resource) grant.addResourceScope(params.resource, "email");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return oidc.interactionFinished(request, response, result);
  }

  provider.restart();
  return provider;
}

/** Access tokens are opaque unless a resource is named, and ID tokens leave the address and groups to userinfo. */
function configuration({ keys, redirectUris }) {
  const kinds = ["AccessToken", "Grant", "IdToken", "Interaction", "Session"];
  return {
    jwks: { keys },
    cookies: { keys: ["test"] },
    clients: [
      { client_id: "public", token_endpoint_auth_method: "none", redirect_uris: redirectUris },
      { client_id: "confidential", client_secret: CLIENT_SECRET, redirect_uris: redirectUris },
    ],
    claims: { email: ["email", "email_verified"], groups: ["groups"] },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...PEOPLE[sub] }) }),
    extraTokenClaims: (_context, { accountId }) => PEOPLE[accountId],
    ttl: Object.fromEntries(kinds.map((kind) => [kind, 3600])),
    pkce: { required: () => true },
    renderError: (context, problem) => (context.body = JSON.stringify(problem)),
    features: {
      devInteractions: { enabled: false },
      resourceIndicators: {
        useGrantedResource: () => true,
        getResourceServerInfo: (_context, audience) => ({
          audience,
          scope: "email",
          accessTokenFormat: "jwt",
        }),
      },
    },
  };
}
