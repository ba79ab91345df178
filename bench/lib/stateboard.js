import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { root } from "../../scripts/lib/run.js";
import { Client } from "./http.js";
import { freePort } from "./lab.js";
import { VALUE, drain, freshName, load, range } from "./load.js";

export const SECRETS = { STATEBOARD_ADMIN_TOKEN: `sb_${randomUUID()}`, STATEBOARD_AUDIT_KEY: randomUUID() };
const SPEC = { fields: { log: { write: ["role:coordinator"], read: ["*"], reducer: "append" } } };

/** The shipped program with its default settings, and a client with a minted token. Embedded if there is no URL. */
export async function startStateboard(lab, databaseUrl, checkout = root, nodeFlags = [], serveFlags = []) {
  const port = await freePort();
  const admin = new Client(port, SECRETS.STATEBOARD_ADMIN_TOKEN);
  const { pid } = await lab.start(
    process.execPath,
    [...nodeFlags, join(checkout, "dist/cli.js"), "serve", ...serveFlags],
    {
      cwd: lab.directory(),
      env: {
        ...SECRETS,
        PORT: String(port),
        DATABASE_URL: databaseUrl,
        STATEBOARD_WEBHOOK_ALLOW: "127.0.0.1",
      },
      probe: () => admin.send("GET", "/readyz"),
    },
  );
  const { token } = await admin.send("POST", "/v1/tokens", { agent: "worker" });
  return Object.assign(new Client(port, token), { pid, admin, checkout });
}

/** This build and any baseline, each on a database of its own. Gives a function that makes a contender of each. */
export async function startBuilds(lab, database) {
  const boards = [["Stateboard", await startStateboard(lab, await database())]];
  if (lab.baseline)
    boards.push(["Stateboard, baseline", await startStateboard(lab, await database(), lab.baseline)]);
  return (run) => Object.fromEntries(boards.map(([name, board]) => [name, () => run(board)]));
}

/** A workflow that counts the commits that the server acknowledged, to hold against its audit log. */
export class Workflow {
  id = freshName();
  url = `/v1/workflows/${this.id}`;
  commits = 1;
  #versions = new Map();

  static async create(board) {
    const workflow = Object.assign(new Workflow(), { board });
    await board.send("POST", "/v1/workflows", { id: workflow.id, ...SPEC });
    return workflow;
  }

  async commit(method, path, body, board = this.board) {
    const reply = await board.send(method, this.url + path, body);
    this.commits++;
    return reply;
  }

  async write(key, board) {
    const body = { value: VALUE, ifVersion: this.#versions.get(key) ?? 0 };
    this.#versions.set(key, (await this.commit("PUT", `/fields/shared/${key}`, body, board)).version);
  }

  read(key, query = "") {
    return this.board.send("GET", `${this.url}/fields/shared/${key}${query}`);
  }

  append(value) {
    return this.commit("POST", "/fields/log", { value });
  }

  addTasks(count) {
    return drain(1, Math.ceil(count / 500), (batch) => {
      const ops = range(Math.min(500, count - batch * 500)).map(() => ({
        op: "task.create",
        id: freshName(),
        input: VALUE,
      }));
      return this.commit("POST", "/commits", { ops });
    });
  }

  async claim() {
    const claim = await this.board.send("POST", "/v1/claims", { workflow: this.id });
    assert.ok(claim, "a ready task was not given out");
    this.commits++;
    return claim;
  }

  complete({ task, lease }, more) {
    return this.commit("POST", `/tasks/${task.id}/complete`, { token: lease.token, ...more });
  }

  async verify() {
    const { ok, seq } = await this.board.send("GET", `${this.url}/audit/verify`);
    assert.deepEqual(
      { ok, seq },
      { ok: true, seq: this.commits },
      `the audit log of ${this.id} is not what was acknowledged`,
    );
  }

  /** Awaits a run, then verifies. */
  async verified(run) {
    const sample = await run;
    await this.verify();
    return sample;
  }
}

/** Each worker writes a field of its own with the version that it last got. Workers alternate between `boards`. */
export async function versionedWrites(boards, { workers, groups, seconds }) {
  const workflows = await Promise.all(range(groups).map(() => Workflow.create(boards[0])));
  const sample = await load(workers, seconds, (worker) =>
    workflows[worker % groups].write(worker, boards[worker % boards.length]),
  );
  for (const workflow of workflows) await workflow.verify();
  return sample;
}

/** Every worker reads the same field. */
export async function fieldReads(board, { workers, seconds }) {
  const workflow = await Workflow.create(board);
  await workflow.write("a");
  return workflow.verified(load(workers, seconds, () => workflow.read("a")));
}

/** Times claims alone, while the number of ready tasks stays at `tasks`. */
export async function steadyClaims(board, tasks, seconds) {
  const workflow = await Workflow.create(board);
  await workflow.addTasks(tasks);
  const step = async () => {
    const started = performance.now();
    const claim = await workflow.claim();
    const ms = performance.now() - started;
    await workflow.complete(claim);
    await workflow.addTasks(1);
    return { ms };
  };
  return workflow.verified(load(1, seconds, step));
}
