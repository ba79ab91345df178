import type { Connection, Result } from "./driver.js";
import { BaseSession } from "./session.js";
import type { Session } from "./types.js";
import type { WireValue } from "./values.js";

class TransactionSession extends BaseSession {
  readonly #connection: Connection;
  #last: Promise<unknown> = Promise.resolve();
  #ended = false;
  firstFailure: unknown;

  constructor(connection: Connection, schema: string | undefined) {
    super(schema);
    this.#connection = connection;
  }

  protected run(text: string, values: WireValue[]): Promise<Result> {
    // The connection may by now be inside someone else's transaction.
    if (this.#ended) return Promise.reject(new Error("This transaction has already ended."));
    const result = this.#last.then(() => this.#connection.run(text, values));
    this.#last = result.catch((error: unknown) => (this.firstFailure ??= error));
    return result;
  }

  /** Refuses new statements and waits for those already given. */
  end(): Promise<unknown> {
    this.#ended = true;
    return this.#last;
  }
}

export async function runTransaction<T>(
  connection: Connection,
  work: (session: Session) => Promise<T>,
  snapshot: boolean,
  schema: string | undefined,
): Promise<T> {
  const session = new TransactionSession(connection, schema);
  let value: T;
  try {
    await connection.begin(snapshot);
    value = await work(session);
  } catch (error) {
    await session.end();
    await connection.rollback();
    throw error;
  }
  await session.end();
  const { command } = await connection.commit();
  // Postgres answers COMMIT without an error even when it has rolled back.
  if (command !== "COMMIT") throw session.firstFailure;
  return value;
}
