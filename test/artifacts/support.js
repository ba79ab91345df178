import { createHash } from "node:crypto";
import { request } from "node:http";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

export async function download(caller, path, headers = {}) {
  const response = await fetch(caller.base + path, { headers: { ...caller.headers, ...headers } });
  return {
    status: response.status,
    headers: response.headers,
    bytes: Buffer.from(await response.arrayBuffer()),
  };
}

/** An upload whose body the test sends piece by piece. `reply` is undefined if the connection broke. */
export function openUpload(caller, path, headers = {}) {
  const outgoing = request(caller.base + path, {
    method: "PUT",
    agent: false,
    headers: { ...caller.headers, ...headers },
  });
  const reply = new Promise((resolve) => {
    outgoing.on("error", () => resolve(undefined));
    outgoing.on("response", async (response) => {
      resolve({ status: response.statusCode, body: JSON.parse(Buffer.concat(await response.toArray())) });
      outgoing.destroy();
    });
  });
  outgoing.flushHeaders();
  return { outgoing, reply };
}

export async function storedBytes(board) {
  // The first runs the jobs that move bytes, and the second deletes what they leave.
  await board.server.sweep();
  await board.server.sweep();
  const query = "SELECT coalesce(sum(length(bytes)), 0)::int8 AS bytes FROM blob_chunks";
  const [{ bytes }] = await board.sql((session) => session.query(query));
  const { artifactStore } = board.options;
  if (!artifactStore) return bytes;
  const { objectsUnder } = await import("./bucket.js");
  return (await objectsUnder(artifactStore)).reduce((sum, { Size }) => sum + Size, bytes);
}
