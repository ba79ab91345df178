import type { FastifyInstance } from "fastify";
import { AggregatorRegistry, Counter, Gauge, Histogram, Registry, collectDefaultMetrics } from "prom-client";
import { activities } from "../store/failures.js";
import type { Stores } from "../store/schemas/stores.js";
import type { Siblings } from "../store/siblings.js";
import { deliveryOutcomes } from "../store/webhooks/sender.js";

declare module "fastify" {
  interface FastifyInstance {
    metricsText(): Promise<string>;
  }
}

const LATENCY_BUCKETS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];
const DELAY_BUCKETS_SECONDS = [0.5, 1, 2, 5, 15, 60, 600, 3600, 86_400];
const BATCH_BUCKETS = [1, 2, 4, 8, 16, 32, 64, 128, 256];

let processRegistry: Registry | undefined;

/** These monitors cannot be stopped, so a process has one set, and none until it is scraped. */
function processMetrics(): Registry {
  if (!processRegistry) {
    processRegistry = new Registry();
    collectDefaultMetrics({ register: processRegistry });
  }
  return processRegistry;
}

/** A label holds a route's pattern, a method, a status or an error code, and never a caller's text. */
export function registerMetrics(app: FastifyInstance, stores: Stores, siblings?: Siblings): void {
  const registry = new Registry();
  measureRequests(app, registry);
  // An app that only describes its routes has no store.
  app.addHook("onListen", (done) => {
    measureCommits(stores, registry);
    measureFailures(stores, registry);
    measureDeliveries(stores, registry);
    done();
  });
  measureWatchers(app, registry);
  const own = (): Registry => Registry.merge([registry, processMetrics()]);
  siblings?.answer("metrics", async () => JSON.stringify(await own().getMetricsAsJSON()));
  app.decorate("metricsText", async () => {
    const all = (await siblings?.askAll("metrics"))?.map((text) => JSON.parse(text) as object);
    return (all ? AggregatorRegistry.aggregate(all) : own()).metrics();
  });
}

function measureRequests(app: FastifyInstance, registry: Registry): void {
  const requests = new Counter({
    name: "stateboard_http_requests_total",
    help: "Requests answered.",
    labelNames: ["method", "route", "status"],
    registers: [registry],
  });
  const latency = new Histogram({
    name: "stateboard_http_request_duration_seconds",
    help: "Time from a request's headers to the end of its reply.",
    labelNames: ["method", "route"],
    buckets: LATENCY_BUCKETS_SECONDS,
    registers: [registry],
  });
  const refusals = new Counter({
    name: "stateboard_refusals_total",
    help: "Error replies, by their code.",
    labelNames: ["code"],
    registers: [registry],
  });
  app.addHook("onResponse", (request, reply, done) => {
    const { url, config } = request.routeOptions;
    const route = config.definition?.url ?? url ?? "unmatched";
    const method = url === undefined ? "any" : request.method;
    requests.inc({ method, route, status: reply.statusCode });
    latency.observe({ method, route }, reply.elapsedTime / 1000);
    if (request.refusalCode) refusals.inc({ code: request.refusalCode });
    done();
  });
}

function measureCommits(stores: Stores, registry: Registry): void {
  const commits = new Counter({
    name: "stateboard_commits_total",
    help: "Commits that this server made durable.",
    registers: [registry],
  });
  const batches = new Histogram({
    name: "stateboard_commit_batch_size",
    help: "Commits to one workflow that were written together.",
    buckets: BATCH_BUCKETS,
    registers: [registry],
  });
  stores.each((store) =>
    store.pipeline.observers.add((_head, _written, count) => {
      // A batch of heartbeats holds no commit.
      if (count === 0) return;
      commits.inc(count);
      batches.observe(count);
    }),
  );
}

function measureFailures(stores: Stores, registry: Registry): void {
  const failures = new Counter({
    name: "stateboard_workflow_failures_total",
    help: "Times that a list, a claim, a purge or the sweeper passed over a workflow that failed.",
    labelNames: ["activity"],
    registers: [registry],
  });
  for (const activity of activities) failures.inc({ activity }, 0);
  stores.each((store) =>
    store.failures.observers.add((activity) => {
      failures.inc({ activity });
    }),
  );
}

function measureDeliveries(stores: Stores, registry: Registry): void {
  const deliveries = new Counter({
    name: "stateboard_webhook_deliveries_total",
    help: "Webhook deliveries that were made, put off after a failed attempt, or given up.",
    labelNames: ["outcome"],
    registers: [registry],
  });
  const delay = new Histogram({
    name: "stateboard_webhook_delay_seconds",
    help: "Time from a commit until a receiver accepted its event.",
    buckets: DELAY_BUCKETS_SECONDS,
    registers: [registry],
  });
  for (const outcome of deliveryOutcomes) deliveries.inc({ outcome }, 0);
  stores.each((store) =>
    store.webhooks.observers.add((outcome, eventAt) => {
      deliveries.inc({ outcome });
      if (outcome === "delivered") delay.observe(Math.max(0, stores.shared.now() - eventAt) / 1000);
    }),
  );
}

function measureWatchers(app: FastifyInstance, registry: Registry): void {
  registry.registerMetric(
    new Gauge({
      name: "stateboard_open_watchers",
      help: "Event streams and long polls that are open now.",
      labelNames: ["kind"],
      registers: [],
      collect() {
        const open = [...app.waiting.open];
        const streams = open.filter(({ isStream }) => isStream).length;
        this.set({ kind: "stream" }, streams);
        this.set({ kind: "poll" }, open.length - streams);
      },
    }),
  );
}
