import type { ObjectReader } from "./blob-store.js";
import { BucketFailure } from "./bucket-failure.js";
import { CHUNK_BYTES, inChunks } from "./chunks.js";

/** Reads chunks of objects, up to `end`. Chunks that follow each other share one request. */
export class ObjectChunks {
  private open: { object: string; start: number; chunks: AsyncGenerator<Buffer, undefined> } | undefined;

  constructor(
    private readonly objects: ObjectReader | undefined,
    private readonly end: number,
  ) {}

  /** Short or empty if the object is. */
  async at(object: string, start: number): Promise<Buffer> {
    if (!this.objects)
      throw new BucketFailure(
        "The artifact's bytes are in a bucket, and this server has none. Set STATEBOARD_ARTIFACT_STORE on every server.",
      );
    if (this.open?.object !== object || this.open.start !== start) {
      await this.close();
      this.open = { object, start, chunks: inChunks(this.objects.read(object, { start, end: this.end })) };
    }
    this.open.start += CHUNK_BYTES;
    return (await this.open.chunks.next()).value ?? Buffer.alloc(0);
  }

  async close(): Promise<void> {
    await this.open?.chunks.return(undefined);
  }
}
