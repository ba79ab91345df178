import { Readable } from "node:stream";
import { encodeExtended } from "content-disposition";
import { z } from "zod";
import { artifactLimits } from "../kernel/limits.js";
import { Refusal } from "../kernel/refusal.js";
import type { Call } from "./call.js";
import { refuseIfMoving, untilMoved } from "./moved-project.js";

export const bytesSchema = z.string().meta({ id: "Bytes", format: "binary", examples: ["Any bytes"] });

/**
 * Runs `work` on the body of a `streamsBody` route. The body fails if the client stalls or hangs up. Whatever `work`
 * leaves unread is dropped, because many clients read no reply until they have sent everything.
 */
export async function withBody<Result>(
  call: Call,
  work: (body: AsyncIterable<Buffer>) => Promise<Result>,
): Promise<Result> {
  const { raw } = call.request;
  const pieces = raw.iterator({ destroyOnReturn: false }) as AsyncIterator<Buffer, undefined>;
  async function* body(): AsyncIterable<Buffer> {
    for (let piece; (piece = await nextPiece(call, pieces));) {
      refuseIfMoving(call);
      yield piece;
    }
  }
  try {
    return await work(body());
  } finally {
    void pieces.return?.().then(() => raw.resume());
  }
}

function nextPiece({ reply }: Call, pieces: AsyncIterator<Buffer, undefined>): Promise<Buffer | undefined> {
  const { idleSeconds } = artifactLimits;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      void reply.header("connection", "close");
      const detail = `No byte of the body came for ${idleSeconds} seconds, so nothing was stored. Send it again.`;
      reject(new Refusal("invalid_request", detail, { status: 408 }));
    }, idleSeconds * 1000);
    pieces
      .next()
      .then(
        ({ value }) => {
          resolve(value);
        },
        () => {
          reject(
            new Refusal("invalid_request", "The body was cut off, so nothing was stored. Send it again."),
          );
        },
      )
      .finally(() => {
        clearTimeout(timer);
      });
  });
}

/**
 * Sends pieces as fast as the client takes them, as a download that a browser never runs. A failure at the first piece
 * is an ordinary refusal. A later one breaks the connection, so that the client does not take the file for whole.
 */
export async function sendDownload(
  call: Call,
  file: { name: string; type: string },
  pieces: AsyncIterable<Buffer | string>,
  headers: Readonly<Record<string, string | number>> = {},
): Promise<void> {
  const { request, reply } = call;
  const rest = untilMoved(call, pieces)[Symbol.asyncIterator]();
  const first = request.method === "HEAD" ? undefined : await rest.next();
  async function* all(): AsyncIterable<Buffer | string> {
    try {
      for (let piece = first; piece && !piece.done; piece = await rest.next()) yield piece.value;
    } catch (error) {
      if (!reply.raw.destroyed)
        request.log.error({ cause: (error as Error).message }, "a download was cut off");
      throw error;
    } finally {
      await rest.return?.();
    }
  }
  // The library's `create` leaves out the quotes and `filename*` where it can, and callers may look for either.
  const encoded = encodeExtended(file.name);
  const ascii = encoded.replace("UTF-8''", "").replace(/%\w\w/g, "_");
  // Node closes the connection of a client that takes nothing for this long.
  reply.raw.setTimeout(artifactLimits.idleSeconds * 1000);
  void reply
    .headers(headers)
    .header("content-type", file.type)
    .header("content-disposition", `attachment; filename="${ascii}"; filename*=${encoded}`)
    .header("content-security-policy", "sandbox; default-src 'none'")
    .send(Readable.from(all(), { objectMode: false }));
}
