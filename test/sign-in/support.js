import { afterAll, beforeAll, expect } from "vitest";
import { callerWith } from "../support/http.js";
import { startBoard } from "../support/server.js";
import { AUDIENCE, startProvider } from "./provider.js";

/** A provider, and a server that trusts it. The server's clock runs, and `skip` moves it on. */
export function useSignIn() {
  let skipped = 0;
  const site = {
    skip: (seconds) => (skipped += seconds * 1000),
    options: (changes) => ({
      issuer: site.provider.issuer,
      audiences: [AUDIENCE],
      adminGroup: "operators",
      clientId: "public",
      ...changes,
    }),
    /** Restarts the server with other options, and with the right time. */
    configure(changes, others) {
      skipped = 0;
      return site.board.restart({ signIn: site.options(changes), ...others });
    },
    with: (token) => callerWith(site.board.server, token),
    person: async (claims, header) => site.with(await site.provider.sign(claims, header)),
    whoami: async (claims, header) => (await site.person(claims, header)).get("/v1/whoami"),
  };
  beforeAll(async () => {
    site.provider = await startProvider();
    site.board = await startBoard({ signIn: site.options(), clock: () => Date.now() + skipped });
  });
  afterAll(() => Promise.all([site.board?.close(), site.provider?.close()]));
  return site;
}

export const refusedFor = (cause, status = 401) => ({
  status,
  body: { detail: expect.stringMatching(cause) },
});
