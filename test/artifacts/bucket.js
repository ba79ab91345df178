import { once } from "node:events";
import { createServer, request } from "node:http";
import { S3 } from "@aws-sdk/client-s3";
import { onTestFinished, vi } from "vitest";
import { startBoard } from "../support/server.js";
import { download, sha256 } from "./support.js";

export const MiB = 1024 * 1024;
const ENDPOINT = process.env.AWS_ENDPOINT_URL;

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
export const s3 = new S3({ endpoint: ENDPOINT, requestChecksumCalculation: "WHEN_REQUIRED" });

function listing(store) {
  const { host, pathname } = new URL(store);
  return { Bucket: host, Prefix: `${pathname.slice(1)}/` };
}

/** Each has a `place`, which is its `Bucket` and `Key`. */
export async function objectsUnder(store) {
  const { Contents = [], Name } = await s3.listObjectsV2(listing(store));
  return Contents.map(({ Key, Size }) => ({ Size, place: { Bucket: Name, Key } }));
}

export async function unfinishedUnder(store) {
  return (await s3.listMultipartUploads(listing(store))).Uploads ?? [];
}

export async function testBoard(options) {
  const board = await startBoard(options);
  onTestFinished(() => board.close());
  return board;
}

/** After a sweep: the sizes of the objects, and the counts of unfinished uploads, rows and bytes in the database. */
export async function holdings(board, store = board.options.artifactStore) {
  await board.server.sweep();
  await board.server.sweep();
  const [inDatabase] = await board.sql((session) =>
    session.query(`SELECT (SELECT count(*) FROM blobs) AS rows, coalesce(sum(length(bytes)), 0)::int8 AS bytes
      FROM blob_chunks`),
  );
  const objects = (await objectsUnder(store)).map(({ Size }) => Size).sort((a, b) => a - b);
  return { objects, unfinished: (await unfinishedUnder(store)).length, ...inDatabase };
}

export const only = (...objects) => ({ objects, unfinished: 0, rows: objects.length, bytes: 0 });

/** The hash of a download that ended cleanly with content. */
export const hashOf = (caller, name, headers) =>
  download(caller, `/artifacts/${name}/content`, headers).then(
    ({ status, bytes }) => (status < 300 ? sha256(bytes) : "failed"),
    () => "failed",
  );

const OPERATIONS = {
  PUT: (query) => (query.has("partNumber") ? "UploadPart" : "PutObject"),
  POST: (query) => (query.has("uploads") ? "CreateMultipartUpload" : "CompleteMultipartUpload"),
  GET: (query) => (query.has("uploads") ? "ListMultipartUploads" : "GetObject"),
  DELETE: (query) => (query.has("uploadId") ? "AbortMultipartUpload" : "DeleteObject"),
};

/**
 * Stands before the store for the test's servers. `before(operation, response)` and `after(operation, response)` are
 * awaited before the store gets a request, and between its answer and ours.
 */
export async function storeProxy() {
  const proxy = {};
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const operation = OPERATIONS[method](new URL(incoming.url, ENDPOINT).searchParams);
    await proxy.before?.(operation, response);
    if (response.destroyed) return;
    const outgoing = request(ENDPOINT + incoming.url, { method, headers, agent: false }, async (answer) => {
      await proxy.after?.(operation, response);
      answer
        .on("error", () => response.destroy())
        .pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    response.on("close", () => outgoing.destroy());
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("AWS_ENDPOINT_URL", `http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return proxy;
}
