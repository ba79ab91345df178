import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "../../dist/index.js";
import { root } from "../../scripts/lib/run.js";
import { statementTotals } from "./postgres.js";
import { SECRETS } from "./stateboard.js";

const { paths } = JSON.parse(readFileSync(join(root, "openapi/openapi.json"), "utf8"));
const FILLERS = { path: "log", name: "none", task: "none" };
const QUERIES = {
  "/v1/memories": "&scope=project",
  "/v1/workflows/{id}/trace": "&agent=worker",
  "/v1/workflows/{id}/diff": "&from=1",
};

async function pagesFor(url, work) {
  const before = await statementTotals(url);
  await work();
  return (await statementTotals(url)).pages - before.pages;
}

function unlessNotFound(error) {
  if (!error.message.includes(" gave 404")) throw error;
}

/** The pages that Postgres touches for each list of the API and for a pass of every sweep. A scan shows as thousands. */
export async function pagesByList({ board, url, workflow }) {
  const lists = Object.entries(paths).flatMap(([path, { get }]) =>
    get?.parameters?.some(({ name }) => name === "limit") ? path : [],
  );
  const work = Object.fromEntries(
    lists.map((path) => {
      const filled = path.replace(/\{(\w+)\}/g, (_match, name) => FILLERS[name] ?? workflow.id);
      const caller = /^\/v1\/(tokens|purges)/.test(path) ? board.admin : board;
      return [
        path,
        () => caller.send("GET", `${filled}?limit=20${QUERIES[path] ?? ""}`).catch(unlessNotFound),
      ];
    }),
  );
  work["/v1/workflows?status="] = () => board.send("GET", "/v1/workflows?limit=20&status=paused");
  work["/v1/attention?workflow="] = () => board.send("GET", `/v1/attention?workflow=${workflow.id}`);
  work["/v1/claims"] = () => board.send("POST", "/v1/claims", { leaseSeconds: 3600 });
  const sweeper = await createServer({ database: { url }, auditKeys: [SECRETS.STATEBOARD_AUDIT_KEY] });
  work["every sweep"] = () => sweeper.sweep();
  const pages = {};
  try {
    // The least of three leaves out a backend's first plans, and the chores that happened to run meanwhile.
    for (const [name, run] of Object.entries(work))
      pages[name] = Math.min(await pagesFor(url, run), await pagesFor(url, run), await pagesFor(url, run));
  } finally {
    await sweeper.close();
  }
  return pages;
}
