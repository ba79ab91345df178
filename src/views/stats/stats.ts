import { z } from "zod";
import type { Actor } from "../../kernel/access/actor.js";
import { type Amount, ZERO, amountSchema, plus, toNumber } from "../../kernel/amounts.js";
import { queryLimits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import * as schemas from "../../kernel/schemas.js";
import { joinKey, sortable } from "../../kernel/state/records.js";
import { compareKeys } from "../../kernel/state/snapshot.js";
import type { WorkflowStatus } from "../../kernel/workflow/records.js";
import { sharedScans } from "../../store/queries/shared-scans.js";
import type { Reading, Store } from "../../store/store.js";
import { type Page, type PageRequest, afterKey, pageOf } from "../page.js";
import type { Options } from "../view.js";
import { type WorkflowFilter, findWorkflows } from "../workflows.js";
import { type Share, sharesOf } from "./shares.js";

export const statsInterval = z.enum(["hour", "day"]);
const INTERVAL_MS = { hour: 3_600_000, day: 86_400_000 };

const counts = z.record(z.string(), z.int());
const seconds = z.number().nullable();

export const statsSchema = z
  .object({
    key: z.string().nullable().describe("Null stands for no template, label, task or agent."),
    start: schemas.replyTime
      .optional()
      .describe("With `interval`: the row is of workflows created in the one that starts here."),
    workflows: counts.describe("By status. A status with none is left out."),
    tasks: counts.describe("By status. A status with none is left out."),
    spent: z.record(z.string(), amountSchema).describe("By budget. A fork counts only what it spent itself."),
    durationSeconds: z
      .object({ p50: seconds, p95: seconds })
      .describe(
        "Of closed workflows. By task or agent, of the last attempts of completed and failed tasks. Null if there is none.",
      ),
  })
  .meta({
    id: "Stats",
    examples: [
      {
        key: "refund",
        workflows: { completed: 18, failed: 2 },
        tasks: { completed: 56, failed: 2, blocked: 2 },
        spent: { usd: 4.75 },
        durationSeconds: { p50: 42.5, p95: 310 },
      },
    ],
  });

type StatsRequest = WorkflowFilter &
  PageRequest &
  Options<{ by: string; interval: z.infer<typeof statsInterval> }>;

class Row {
  private readonly workflows: Record<string, number> = {};
  private readonly tasks: Record<string, number> = {};
  private readonly spent = new Map<string, Amount>();
  private readonly durations: number[] = [];

  constructor(
    private readonly key: string,
    private readonly start: number | undefined,
  ) {}

  add(status: WorkflowStatus, { tasks, spent, durations }: Share): void {
    this.workflows[status] = (this.workflows[status] ?? 0) + 1;
    for (const [name, count] of tasks) if (count > 0) this.tasks[name] = (this.tasks[name] ?? 0) + count;
    for (const [name, amount] of spent) this.spent.set(name, plus(this.spent.get(name) ?? ZERO, amount));
    for (const duration of durations) this.durations.push(duration);
  }

  describe(): object {
    const sorted = Float64Array.from(this.durations).sort();
    const percentile = (percent: number): number | null => {
      const duration = sorted[Math.ceil((sorted.length * percent) / 100) - 1];
      return duration === undefined ? null : duration / 1000;
    };
    return {
      key: this.key || null,
      start: this.start === undefined ? undefined : schemas.formatTime(this.start),
      workflows: this.workflows,
      tasks: this.tasks,
      spent: Object.fromEntries([...this.spent].map(([name, sum]) => [name, toNumber(sum)])),
      durationSeconds: { p50: percentile(50), p95: percentile(95) },
    };
  }
}

/** Sums up the actor's workflows. Rows come by interval and then by key, with the row of no key last. */
export async function listStats(store: Store, actor: Actor, request: StatsRequest): Promise<Page<object>> {
  const { by, interval, since, cursor, limit } = request;
  const after = afterKey(cursor) ?? "";
  const origin = since === undefined ? 0 : Date.parse(since);
  const length = interval && INTERVAL_MS[interval];
  const shared = sharedScans(store.database);
  const read = async (reading: Reading) => ({
    workflow: reading.access.workflow,
    shares: await sharesOf(reading, shared(reading.head.pk, reading.state), by),
  });

  const rows = new Map<string, Row>();
  let count = 0;
  for await (const { item } of findWorkflows(store, actor, request, read)) {
    const { status, createdAt } = item.workflow;
    const start = length && createdAt - ((createdAt - origin) % length);
    for (const [key, share] of item.shares) {
      const position = joinKey(sortable((start ?? origin) - origin), key ? `0${key}` : "1");
      if (compareKeys(position, after) <= 0) continue;
      const row = rows.get(position) ?? new Row(key, start);
      rows.set(position, row);
      row.add(status, share);
    }
    requireAtMost(++count, queryLimits.statsWorkflows, "workflows");
    requireAtMost(rows.size, queryLimits.statsRows, "rows");
  }
  const sorted = [...rows].sort(([a], [b]) => compareKeys(a, b));
  return pageOf(sorted, limit, ([position, row]) => ({ item: row.describe(), position }));
}

function requireAtMost(count: number, most: number, things: string): void {
  if (count <= most) return;
  throw new Refusal(
    "too_large",
    `These statistics have more than ${most} ${things}. Narrow them with since, until, label or template.`,
  );
}
