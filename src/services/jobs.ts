import { ERASE_IN_FORKS } from "../kernel/history/erase.js";
import { BucketBlobs, MOVE_TO_BUCKET } from "../store/blobs/bucket-blobs.js";
import type { Store } from "../store/store.js";
import { DELIVERY } from "../store/webhooks/deliveries.js";
import { eraseInForks } from "./erasure.js";
import { registerEmbedding } from "./memory/embed.js";
import { REINDEX, reindex } from "./memory/indexing.js";
import { PURGE, purgeOne } from "./purges.js";
import { MIGRATE_WORKFLOWS, migrateNextWorkflows } from "./templates/bulk-migration.js";

/** Every kind of job. A kind's name and input are stored, so later releases must go on reading them. */
export function registerJobs(store: Store): void {
  store.jobs.handlers.set(ERASE_IN_FORKS, eraseInForks(store)).set(PURGE, purgeOne(store));
  store.jobs.handlers.set(DELIVERY, store.webhooks.deliver);
  store.jobs.handlers.set(MIGRATE_WORKFLOWS, migrateNextWorkflows(store));
  store.jobs.handlers.set(REINDEX, reindex(store));
  registerEmbedding(store);
  if (store.blobs instanceof BucketBlobs) store.jobs.handlers.set(MOVE_TO_BUCKET, store.blobs.moveJob);
}
