import type { AddressInfo } from "node:net";
import { type Logger, pino } from "pino";
import { buildApp } from "./http/app.js";
import { authenticator } from "./http/authenticate.js";
import type { Site } from "./http/site.js";
import { registerJobs } from "./services/jobs.js";
import type { SignInOptions } from "./services/sign-in/options.js";
import { type DatabaseTarget, StartupError } from "./store/database/index.js";
import type { EmbeddingsEndpoint } from "./store/memories/embedder.js";
import { randomText } from "./store/random.js";
import { Stores } from "./store/schemas/stores.js";
import type { Siblings } from "./store/siblings.js";
import { forwardCommits } from "./store/writing/forwarding.js";

export interface ServerOptions extends Site {
  /** In memory by default. */
  readonly database?: DatabaseTarget | undefined;
  /** The root token; random by default. */
  readonly adminToken?: string | undefined;
  /** The first signs. Needed unless the database is in memory. */
  readonly auditKeys?: readonly string[] | undefined;
  /** Lets people in with the tokens of an OpenID Connect provider. */
  readonly signIn?: SignInOptions | undefined;
  /** Where to embed memories and queries. Without it, no text leaves the server. */
  readonly embeddings?: EmbeddingsEndpoint | undefined;
  /** `s3://BUCKET/PREFIX`, to keep artifacts' bytes there. The `AWS_*` variables say how to reach it. */
  readonly artifactStore?: string | undefined;
  /** Silent by default. */
  readonly logger?: Logger | undefined;
  readonly host?: string | undefined;
  /** A free one by default. */
  readonly port?: number | undefined;
  /** Hosts and CIDR ranges that webhooks may reach although they are private. */
  readonly webhookAllow?: readonly string[] | undefined;
  /** Milliseconds since 1970, in place of the database's clock, so that tests need not wait. */
  readonly clock?: (() => number) | undefined;
}

export interface Server {
  readonly url: string;
  readonly adminToken: string;
  /** Runs every background loop and due job now, such as expiry in workflows that nobody reads. */
  sweep(): Promise<void>;
  /** Finishes the requests in flight, then lets go of the port and the database. */
  close(): Promise<void>;
}

export function createServer(options: ServerOptions = {}): Promise<Server> {
  return createWorker(options, undefined);
}

/** A server, which may be one of several processes on its port. */
export async function createWorker(options: ServerOptions, siblings: Siblings | undefined): Promise<Server> {
  const {
    database = { memory: true },
    adminToken = `sb_${randomText(30)}`,
    host = "127.0.0.1",
    port = 0,
    clock,
    basePath,
    allowedOrigins,
  } = options;
  const log = options.logger ?? pino({ level: "silent" });
  const auditKeys = options.auditKeys ?? ("memory" in database ? [randomText(32)] : []);
  const stores = await Stores.open({
    database,
    auditKeys,
    log,
    clock,
    webhookAllow: options.webhookAllow,
    artifactStore: options.artifactStore,
    embeddings: options.embeddings,
  });
  stores.each((store) => {
    if (siblings) forwardCommits(store.pipeline, siblings, store.database.schema);
    registerJobs(store);
  });
  const { shared } = stores;
  const signIn =
    options.signIn && new (await import("./services/sign-in/sign-in.js")).SignIn(options.signIn, shared, log);
  const app = buildApp(
    { stores, siblings, signIn, authenticate: authenticator(shared, adminToken, signIn) },
    log,
    {
      basePath,
      allowedOrigins,
    },
  );

  let closed: Promise<void> | undefined;
  const close = (others?: Siblings): Promise<void> =>
    (closed ??= app.close().then(() => stores.close(others)));
  try {
    // With the default backlog of 511, a burst of connections would be dropped before it could be queued or refused.
    await app.listen({ host, port, backlog: 4096 });
  } catch (error) {
    await close();
    throw explainListenFailure(error, host, port);
  }
  stores.start();
  return {
    url: urlOf(app.server.address() as AddressInfo),
    adminToken,
    sweep: () => stores.sweep(),
    close: () => close(siblings),
  };
}

function urlOf({ address, port }: AddressInfo): string {
  const host = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : address;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

function explainListenFailure(error: unknown, host: string, port: number): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (code === "EADDRINUSE")
    return new StartupError(
      `Port ${port} on ${host} is already in use. Stop what uses it, or set PORT to another.`,
    );
  if (code === "EACCES")
    return new StartupError(`This user may not listen on port ${port}. Set PORT to one above 1023.`);
  if (syscall === undefined) return error;
  return new StartupError(
    `Cannot listen on ${host} (${code ?? syscall}). Set HOST to an address of this machine, such as 127.0.0.1.`,
  );
}
