import type { Socket } from "node:net";
import { type Readable, Transform } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import { limits, admissionLimits } from "../kernel/limits.js";
import { Refusal } from "../kernel/refusal.js";
import type { Identity } from "../services/identity.js";
import type { Capacity } from "./admission-capacity.js";
import type { AcceptPriority, ArrivalPace, RefusalPace } from "./admission-pacing.js";

/** What all the requests of a server share. */
export interface ServerLoad {
  readonly capacity: Capacity;
  readonly accepts: AcceptPriority;
  readonly arrivals: ArrivalPace;
  readonly refusals: RefusalPace;
}

/**
 * What one request holds of its token's capacity, from its headers to the last byte of its reply. It is an upload while
 * its body arrives, and only then a request that queues for slots, so a slow client delays nobody.
 */
export class Admission {
  private kind: "requests" | "uploads" | undefined;
  private bytes = 0;
  private slots = 0;
  private readonly slotsFrom: Capacity[] = [];
  private isWorking = false;
  private isClosed = false;
  private capacity: Capacity | undefined;

  constructor(
    private readonly server: ServerLoad,
    { project, tokenId = "root" }: Identity,
    private readonly reply: FastifyReply,
  ) {
    this.capacity = server.capacity.enter(project).enter(tokenId);
    server.capacity.noteToken(tokenId === "root" ? project : tokenId);
    onClose(reply, () => {
      this.isClosed = true;
      // Work goes on after its client has left, and must go on counting.
      if (!this.isWorking) this.release();
    });
  }

  /** Makes room for the body before it is read. Returns the stream to read it from. `streamBytes` is for one that is streamed. */
  receive({ headers, raw }: FastifyRequest, body: Readable, streamBytes: number | undefined): Readable {
    const declared = headers["transfer-encoding"] ? undefined : Number(headers["content-length"] ?? 0);
    if (streamBytes !== undefined) {
      this.become("uploads");
      this.growTo(Math.min(declared ?? Infinity, streamBytes));
      return body;
    }
    // The parser refuses what is too large without reading it.
    if (declared === 0 || (declared ?? 0) > limits.requestBytes) return body;
    if (raw.readableLength !== declared) {
      this.become("uploads");
      this.closeWhenIdle(admissionLimits.idleSeconds);
    }
    if (declared === undefined) return body.pipe(this.counter());
    this.growTo(declared);
    return body;
  }

  /** Runs `work` when the token, its project and the server each have slots for it. */
  async run<Result>(bodyBytes: number, work: () => Promise<Result>): Promise<Result> {
    if (this.kind === "uploads") this.closeWhenIdle(0);
    this.become("requests");
    this.slots = Math.ceil(bodyBytes / admissionLimits.slotBytes) || 1;
    this.isWorking = true;
    try {
      const deadline = performance.now() + admissionLimits.queueSeconds * 1000;
      for (let capacity = this.capacity; capacity; capacity = capacity.parent) {
        const turn = capacity.takeSlots(this.slots, deadline);
        if (turn) await turn;
        this.slotsFrom.push(capacity);
      }
      if (this.server.accepts.pause) await this.server.accepts.pause;
      if (this.isClosed) throw new Refusal("unavailable", "The client left before its request's turn.");
      // A reply's size is known too late to refuse it, so unread replies stop the requests after them.
      this.capacity?.requireRoom("bytes", 0);
      return await work();
    } finally {
      this.isWorking = false;
      this.returnSlots();
      if (this.isClosed) this.release();
    }
  }

  /** Counted with the uploads, which leaves the room for requests to those that it makes. */
  relay(): void {
    this.closeWhenIdle(0);
    this.become("uploads");
  }

  /** Counts a reply until the client has taken it. */
  send(bytes: number): void {
    if (bytes <= admissionLimits.smallBytes || !this.capacity) return;
    this.capacity.add("bytes", bytes);
    this.bytes += bytes;
    this.closeWhenIdle(admissionLimits.idleSeconds);
  }

  /** Also for a request that begins to wait, which `Waiting` counts from then on. */
  release(): void {
    const { capacity, kind } = this;
    this.capacity = undefined;
    this.returnSlots();
    if (kind) capacity?.add(kind, -1);
    capacity?.add("bytes", -this.bytes);
    capacity?.leave();
  }

  private returnSlots(): void {
    for (let capacity; (capacity = this.slotsFrom.pop());) capacity.returnSlots(this.slots);
  }

  private become(kind: "requests" | "uploads"): void {
    if (kind === this.kind) return;
    this.capacity?.requireRoom(kind, 1);
    if (this.kind) this.capacity?.add(this.kind, -1);
    this.capacity?.add(kind, 1);
    this.kind = kind;
  }

  private growTo(bytes: number): void {
    if (bytes <= admissionLimits.smallBytes) return;
    this.capacity?.requireRoom("bytes", bytes - this.bytes);
    this.capacity?.add("bytes", bytes - this.bytes);
    this.bytes = bytes;
  }

  private counter(): Transform {
    let seen = 0;
    return new Transform({
      transform: (piece: Buffer, _encoding, done) => {
        try {
          this.growTo((seen += piece.length));
        } catch (refusal) {
          done(refusal as Error);
          return;
        }
        done(null, piece);
      },
    });
  }

  private closeWhenIdle(seconds: number): void {
    // A request injected from within the process has no real socket.
    (this.reply.request.raw.socket as Partial<Socket>).setTimeout?.(seconds * 1000);
  }
}

const pipelined = new WeakMap<Socket, Set<() => void>>();

/** A reply that is pipelined behind another emits nothing when the connection closes. */
function onClose({ raw, request }: FastifyReply, listener: () => void): void {
  const { socket } = request.raw;
  if (socket.destroyed) {
    listener();
    return;
  }
  raw.once("close", listener);
  if (raw.socket) return;
  const listeners = pipelined.get(socket) ?? new Set();
  if (!pipelined.has(socket)) {
    pipelined.set(socket, listeners);
    socket.once("close", () => {
      for (const each of listeners) each();
    });
  }
  listeners.add(listener);
  raw.once("close", () => listeners.delete(listener));
}
