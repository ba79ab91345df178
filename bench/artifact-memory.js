// How much the server's resident memory grows while SIZE_MIB (200) go up and come down. Linux only; build first.
// With STATEBOARD_ARTIFACT_STORE, they go to that bucket.
import { createHash, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { Readable } from "node:stream";
import { spawnServer } from "../test/support/process.js";

const MiB = 1024 * 1024;
const SIZE_MIB = Number(process.env.SIZE_MIB ?? 200);
const ALLOWED_GROWTH_MIB = 100;

const { DATABASE_URL, STATEBOARD_ARTIFACT_STORE } = process.env;
if (!DATABASE_URL) throw new Error("Set DATABASE_URL to a Postgres database that holds nothing of value.");
const token = `sb_${randomBytes(24).toString("hex")}`;
const server = await spawnServer({
  env: {
    DATABASE_URL,
    STATEBOARD_ARTIFACT_STORE,
    STATEBOARD_ADMIN_TOKEN: token,
    STATEBOARD_AUDIT_KEY: "benchmark-".repeat(4),
  },
});

function send(method, path, body = []) {
  return new Promise((resolve, reject) => {
    const outgoing = request(server.url + path, { method, headers: { authorization: `Bearer ${token}` } });
    outgoing.on("error", reject).on("response", (response) => {
      if (response.statusCode < 300) resolve(response);
      else reject(new Error(`${method} ${path} gave ${response.statusCode}`));
    });
    Readable.from(body).pipe(outgoing);
  });
}

function memoryMiB(name) {
  const status = readFileSync(`/proc/${server.child.pid}/status`, "utf8");
  return Math.round(Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]) / 1024);
}

const [sent, received] = [createHash("sha256"), createHash("sha256")];
function* content() {
  for (let count = 0; count < SIZE_MIB; count++) {
    const piece = randomBytes(MiB);
    sent.update(piece);
    yield piece;
  }
}

try {
  const { id } = JSON.parse(Buffer.concat(await (await send("POST", "/v1/workflows")).toArray()));
  // Resets the kernel's record of the peak, which start-up has raised.
  writeFileSync(`/proc/${server.child.pid}/clear_refs`, "5");
  const before = memoryMiB("VmRSS");
  await (await send("PUT", `/v1/workflows/${id}/artifacts/large`, content())).toArray();
  for await (const piece of await send("GET", `/v1/workflows/${id}/artifacts/large/content`))
    received.update(piece);
  const growthMiB = memoryMiB("VmHWM") - before;
  const sameHash = sent.digest("hex") === received.digest("hex");
  console.log({
    sizeMiB: SIZE_MIB,
    sameHash,
    beforeMiB: before,
    growthMiB,
    growthPerByte: growthMiB / SIZE_MIB,
  });
  if (!sameHash || growthMiB >= ALLOWED_GROWTH_MIB) process.exitCode = 1;
  await (await send("DELETE", `/v1/workflows/${id}`)).toArray();
} finally {
  await server.kill();
}
