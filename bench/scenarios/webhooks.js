import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../lib/http.js";
import { freePort } from "../lib/lab.js";
import { load, range } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { Workflow, startStateboard, versionedWrites } from "../lib/stateboard.js";

/** Answers a GET with the number of different deliveries that it has had. */
const RECEIVER = `
  const ids = new Set();
  http.createServer((request, response) => {
    if (request.method === "POST") ids.add(request.headers["webhook-id"]);
    request.resume().on("end", () => response.end(String(ids.size)));
  }).listen(process.argv[1], "127.0.0.1");`;

export default async function webhooks(lab) {
  const port = await freePort();
  const received = () => new Client(port).send("GET", "/");
  await lab.start(process.execPath, ["--eval", RECEIVER, String(port)], { probe: received });
  const database = await startPostgres(lab);
  const board = await startStateboard(lab, await database());
  const shape = { workers: 32, groups: 32, seconds: lab.seconds };
  const backlogs = [];

  /** Runs `work` while a webhook takes every event, and waits until it has had them all. */
  async function withWebhook(work) {
    const url = `http://127.0.0.1:${port}`;
    const { id } = await board.admin.send("POST", "/v1/webhooks", { url, events: ["*"] });
    const before = await received();
    const sample = await work();
    while ((await board.admin.send("GET", `/v1/webhooks/${id}/deliveries?status=pending&limit=1`)).items[0])
      await sleep(50);
    const events = sample.events ?? 0;
    assert.equal((await received()) - before, events, "the receiver did not get every event");
    if (events > 0) backlogs.push({ share: 100 - (100 * (sample.receivedByEnd - before)) / events });
    await board.admin.send("DELETE", `/v1/webhooks/${id}`);
    return sample;
  }

  /** One commit in `every` creates a ready task, and the others write a field. */
  async function raiseEvents(every) {
    const workflows = await Promise.all(range(shape.groups).map(() => Workflow.create(board)));
    let [commits, events] = [0, 0];
    const sample = await load(shape.workers, lab.seconds, async (worker) => {
      if (++commits % every > 0) return workflows[worker].write(worker);
      events++;
      await workflows[worker].addTasks(1);
    });
    const receivedByEnd = await received();
    for (const workflow of workflows) await workflow.verify();
    return { ...sample, events, receivedByEnd };
  }

  const compare = (title, target, work) => ({
    title,
    target,
    contenders: { "a webhook on *": () => withWebhook(work), "no webhook": work },
  });
  return [
    compare("Field writes, 32 connections", "at least 0.9", () => versionedWrites([board], shape)),
    compare("The same, and one commit in 20 raises an event", "", () => raiseEvents(20)),
    compare("Every commit raises an event", "", () => raiseEvents(1)),
    {
      title: "Events still to be delivered when those last runs end",
      target: "",
      figure: "share",
      unit: "%",
      rounds: lab.rounds,
      contenders: { "a webhook on *": () => backlogs.pop() },
    },
  ];
}
