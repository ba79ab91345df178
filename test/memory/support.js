import { administer, onPostgres } from "../support/databases.js";

const USABLE =
  "SELECT FROM pg_available_extensions WHERE name = 'vector' AND current_setting('is_superuser') = 'on'";
export const hasPgvector =
  !onPostgres || (await administer(async (admin) => (await admin.query(USABLE)).rowCount > 0));

/** A caller's memories in one scope. */
export function memoriesOf(caller, scope) {
  const hits = async (query, extra) =>
    (await caller.ok.post("/v1/memories/search", { query, scope, ...extra })).items;
  return {
    hits,
    add: (text, extra) => caller.ok.post("/v1/memories", { scope, text, ...extra }),
    addAll: (items) => caller.ok.post("/v1/memories/batch", { scope, items }),
    search: async (query, extra) => (await hits(query, extra)).map(({ text }) => text),
    list: (query = "") => caller.all(`/v1/memories?scope=${encodeURIComponent(scope)}${query}`),
  };
}
