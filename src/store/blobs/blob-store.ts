import type { Content } from "../../kernel/commit/request.js";
import { Refusal } from "../../kernel/refusal.js";
import type { Session } from "../database/index.js";

/** Stored bytes that are safe from the sweep until they are released, or their hold runs out. */
export interface HeldContent extends Content {
  /** Never fails. The bytes then stay only if a version names them. */
  release(): Promise<void>;
}

/** From `start` up to, but without, `end`. */
export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

export interface ObjectReader {
  /** Ends early if the object is missing or short. */
  read(object: string, range: ByteRange): AsyncIterable<Buffer>;
}

export class DamagedContent extends Refusal {
  constructor() {
    super(
      "internal",
      "The stored bytes of an artifact do not match their hash. Upload the same content again, which repairs them, or restore a backup.",
    );
  }
}

/**
 * Where the bytes of artifacts live, once per content in a project. It checks no rights. While it waits on a source or
 * a consumer, it holds no database connection.
 */
export interface BlobStore {
  /** What an upload keeps in memory. */
  readonly uploadBytes: number;
  /** If `source` fails, nothing stays. Either way of writing repairs a damaged copy of the content. */
  write(project: string, source: AsyncIterable<Buffer>, holdSeconds?: number): Promise<HeldContent>;
  /** For small content that came inside a commit, in that commit's transaction. */
  writeWithin(session: Session, project: string, sha256: string, bytes: Buffer): Promise<void>;
  /**
   * `size` is the whole content's, if that goes on after the range. Fails before the range's last byte, with
   * `DamagedContent` if the bytes are wrong, or if they are swept meanwhile.
   */
  read(project: string, sha256: string, range: ByteRange, size?: number): AsyncIterable<Buffer>;
  /** One bounded pass over bytes that nothing names or holds. True if more are waiting. */
  sweep(): Promise<boolean>;
}
