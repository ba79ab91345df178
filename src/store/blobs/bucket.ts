import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Readable } from "node:stream";
import {
  AbortMultipartUploadCommand,
  type CompletedPart,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListMultipartUploadsCommand,
  PutObjectCommand,
  S3Client,
  type ServiceOutputTypes,
  UploadPartCommand,
} from "@aws-sdk/client-s3";
import type { Logger } from "pino";
import { artifactLimits } from "../../kernel/limits.js";
import type { ByteRange, ObjectReader } from "./blob-store.js";
import { bucketFailure } from "./bucket-failure.js";

/** Sends one object. A part's memory may be reused once its call has ended. */
export interface ObjectUpload {
  add(part: Buffer): Promise<void>;
  /** True if a request was sent more than once. The store may yet carry out the earlier attempt. */
  finish(lastPart: Buffer): Promise<boolean>;
}

/** The only code that speaks S3. Objects are named by URL, and every failure is a `BucketFailure`. */
export class Bucket implements ObjectReader {
  private readonly client: S3Client;
  /** For joining an object's parts, which some stores do in silence. */
  private readonly patientClient: S3Client;
  private readonly closing = new AbortController();
  private isChecked = false;
  private readonly options = { abortSignal: this.closing.signal };

  /** Marks the objects that this database stores under this prefix. It deletes no others. */
  readonly owner: string;

  /** `url` is `s3://BUCKET/PREFIX`, with no slash at the end. */
  constructor(
    readonly url: string,
    databaseIdentity: string,
  ) {
    this.owner = `${databaseIdentity} ${url}`;
    // It is about later releases of the SDK than the one that we pin.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
    this.client = connect(artifactLimits.bucketSilenceSeconds);
    this.patientClient = connect(artifactLimits.idleSeconds);
    setMaxListeners(0, this.closing.signal);
  }

  /** No key is used twice, so nothing is overwritten, and a late deletion cannot hit newer bytes. */
  newObject(): string {
    return `${this.url}/${randomUUID()}`;
  }

  /** Asks until it has passed once. Some stores would create a misspelt bucket for the first upload. */
  async check(): Promise<void> {
    if (!this.isChecked) await this.unfinishedUploads(this.newObject()).catch(bucketFailure);
    this.isChecked = true;
  }

  /** A server starts without waiting for this, since all but artifacts' bytes works with no bucket. */
  logIfUnusable(log: Logger): void {
    this.check().catch((error: unknown) => {
      if (!this.closing.signal.aborted) log.error({ artifactStore: this.url }, (error as Error).message);
    });
  }

  upload(object: string): ObjectUpload {
    const { client, patientClient, options } = this;
    const place = locate(object);
    const Parts: CompletedPart[] = [];
    let UploadId: string | undefined;
    let wasRepeated = false;
    function noteAttempts<Output extends ServiceOutputTypes>(output: Output): Output {
      wasRepeated ||= output.$metadata.attempts !== 1;
      return output;
    }
    async function add(Body: Buffer): Promise<void> {
      UploadId ??= noteAttempts(await client.send(new CreateMultipartUploadCommand(place), options)).UploadId;
      const PartNumber = Parts.length + 1;
      const part = new UploadPartCommand({ ...place, UploadId, PartNumber, Body });
      Parts.push({ PartNumber, ETag: noteAttempts(await client.send(part, options)).ETag });
    }
    async function finish(Body: Buffer): Promise<boolean> {
      if (Parts.length === 0) {
        noteAttempts(await client.send(new PutObjectCommand({ ...place, Body }), options));
        return wasRepeated;
      }
      await add(Body);
      const joining = new CompleteMultipartUploadCommand({ ...place, UploadId, MultipartUpload: { Parts } });
      noteAttempts(await patientClient.send(joining, options));
      return wasRepeated;
    }
    return {
      add: (part) => add(part).catch(bucketFailure),
      finish: (part) => finish(part).catch(bucketFailure),
    };
  }

  async *read(object: string, { start, end }: ByteRange): AsyncIterable<Buffer> {
    for (let position = start; position < end;) {
      const opened = position;
      try {
        const get = new GetObjectCommand({ ...locate(object), Range: `bytes=${position}-${end - 1}` });
        const { Body } = await this.client.send(get, this.options);
        for await (const piece of Body as Readable as AsyncIterable<Buffer>) {
          position += piece.length;
          yield piece;
        }
        return;
      } catch (error) {
        if (["NoSuchKey", "InvalidRange"].includes((error as Error).name)) return;
        // A slow consumer leaves the connection idle until it is closed, so go on with a new one.
        if (position === opened) bucketFailure(error);
      }
    }
  }

  /** Also aborts its unfinished uploads. They are looked up, because a crash may have lost their ids. */
  async delete(object: string): Promise<void> {
    const place = locate(object);
    try {
      for (const UploadId of await this.unfinishedUploads(object))
        await this.client.send(new AbortMultipartUploadCommand({ ...place, UploadId }), this.options);
      await this.client.send(new DeleteObjectCommand(place), this.options);
    } catch (error) {
      bucketFailure(error);
    }
  }

  close(): void {
    this.closing.abort();
    this.client.destroy();
    this.patientClient.destroy();
  }

  private async unfinishedUploads(object: string): Promise<(string | undefined)[]> {
    const { Bucket, Key } = locate(object);
    const list = new ListMultipartUploadsCommand({ Bucket, Prefix: Key });
    const { Uploads = [] } = await this.client.send(list, this.options);
    return Uploads.filter((upload) => upload.Key === Key).map(({ UploadId }) => UploadId);
  }
}

function connect(silenceSeconds: number): S3Client {
  const { AWS_ENDPOINT_URL_S3, AWS_ENDPOINT_URL, AWS_REGION, AWS_DEFAULT_REGION } = process.env;
  // Requests are bounded where they are admitted. A pool would let slow downloads hold up all others.
  const agent = { maxSockets: Infinity };
  return new S3Client({
    region: [AWS_REGION, AWS_DEFAULT_REGION].find(Boolean),
    // Stores other than AWS seldom give each bucket a host name, or take the SDK's further checksums.
    forcePathStyle: [AWS_ENDPOINT_URL_S3, AWS_ENDPOINT_URL].some(Boolean),
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: {
      connectionTimeout: artifactLimits.bucketSilenceSeconds * 1000,
      socketTimeout: silenceSeconds * 1000,
      httpAgent: agent,
      httpsAgent: agent,
    },
  });
}

function locate(object: string): { Bucket: string; Key: string } {
  const [Bucket = "", ...path] = object.slice("s3://".length).split("/");
  return { Bucket, Key: path.join("/") };
}
