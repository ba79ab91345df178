import assert from "node:assert/strict";
import { Client } from "./http.js";
import { freePort } from "./lab.js";
import { VALUE, freshName, load, range } from "./load.js";

const ENCODED_VALUE = btoa(VALUE);

/** One durable member, spoken to through its JSON gateway. */
export async function startEtcd(lab) {
  const port = await freePort();
  const [clients, peers] = [port, await freePort()].map((each) => `http://127.0.0.1:${each}`);
  const etcd = new Client(port);
  const args = [
    `--listen-client-urls=${clients}`,
    `--advertise-client-urls=${clients}`,
    `--listen-peer-urls=${peers}`,
    `--initial-advertise-peer-urls=${peers}`,
    `--initial-cluster=default=${peers}`,
  ];
  const { pid } = await lab.start("etcd", args, { cwd: lab.directory(), probe: () => new Key(etcd).read() });
  return Object.assign(etcd, { pid });
}

export class Key {
  key = btoa(freshName());
  #version = 0;

  constructor(etcd) {
    this.etcd = etcd;
  }

  /** Compare and swap. */
  async write() {
    const { succeeded } = await this.etcd.send("POST", "/v3/kv/txn", {
      compare: [{ key: this.key, target: "VERSION", result: "EQUAL", version: this.#version++ }],
      success: [{ requestPut: { key: this.key, value: ENCODED_VALUE } }],
    });
    assert.ok(succeeded, "etcd refused a compare-and-swap");
  }

  /** Linearizable, which is etcd's default. */
  read() {
    return this.etcd.send("POST", "/v3/kv/range", { key: this.key });
  }
}

export async function etcdWrites(etcd, { workers, seconds }) {
  const keys = range(workers).map(() => new Key(etcd));
  const revision = async () => Number((await keys[0].read()).header.revision);
  const before = await revision();
  const sample = await load(workers, seconds, (worker) => keys[worker].write());
  assert.equal((await revision()) - before, sample.steps);
  return sample;
}
