import { expect, test } from "vitest";
import { withServer } from "../compatibility/support.js";
import { inProject, ownDatabase } from "../schemas/support.js";
import { onPostgres } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { hasPgvector, memoriesOf } from "./support.js";

test.runIf(onPostgres && hasPgvector)(
  "the extension stays in the shared schema, and each project's schema indexes its own embeddings",
  async () => {
    const { target, query, isolate } = await ownDatabase();
    const of = (server, project) => memoriesOf(inProject(callerWith(server), project), "project");
    await isolate("first");
    await withServer(target, async (server) => {
      await of(server, "first").add("Tides", { embedding: [1, 0] });
      await of(server, "later").add("Moon", { embedding: [0, 1] });
    });
    await isolate("later");
    expect(await query("SELECT schemaname FROM pg_indexes WHERE indexdef LIKE '%hnsw%' ORDER BY 1")).toEqual(
      ["project_first", "project_later", "public"].map((schemaname) => ({ schemaname })),
    );
    await withServer(target, async (server) => {
      expect(await of(server, "later").search(undefined, { embedding: [0, 1] })).toEqual(["Moon"]);
    });
  },
);
