import { emptyCheckpoint } from "@langchain/langgraph-checkpoint";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { PostgresStore } from "@langchain/langgraph-checkpoint-postgres/store";
import { VALUE, freshName, load, range } from "./load.js";

export async function openCheckpointer(lab, url) {
  const saver = PostgresSaver.fromConnString(url);
  lab.defer(() => saver.end());
  await saver.setup();
  return saver;
}

export async function openStore(lab, url) {
  const store = PostgresStore.fromConnString(url);
  lab.defer(() => store.stop());
  await store.setup();
  return store;
}

/** Gives a function that saves the next checkpoint of a thread, with a new value in one channel. */
export function channelWriter(saver, thread, channel) {
  let config = { configurable: { thread_id: thread, checkpoint_ns: "" } };
  let step = 0;
  return async (value) => {
    const versions = { [channel]: ++step };
    const checkpoint = {
      ...emptyCheckpoint(),
      channel_values: { [channel]: value },
      channel_versions: versions,
    };
    config = await saver.put(config, checkpoint, { source: "loop", step, parents: {} }, versions);
  };
}

export function checkpointerWrites(saver, { workers, groups, seconds }) {
  const threads = range(groups).map(freshName);
  const writers = range(workers).map((worker) =>
    channelWriter(saver, threads[worker % groups], `c${worker}`),
  );
  return load(workers, seconds, (worker) => writers[worker](VALUE));
}

export function storeWrites(store, { workers, groups, seconds }) {
  const namespaces = range(groups).map(freshName);
  return load(workers, seconds, (worker) =>
    store.put([namespaces[worker % groups]], `k${worker}`, { value: VALUE }),
  );
}
