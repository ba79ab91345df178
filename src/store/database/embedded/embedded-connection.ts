import { beginStatement, type Connection, type Result } from "../driver.js";
import { DatabaseUnavailable, isTransient, reasonOf, sqlState } from "../errors.js";
import type { WireValue } from "../values.js";
import type { Engine } from "./engine.js";

export class EmbeddedConnection implements Connection {
  readonly #engine: Engine;
  readonly release: () => void;
  #inTransaction = false;

  constructor(engine: Engine, release: () => void) {
    this.#engine = engine;
    this.release = release;
  }

  run(text: string, values: WireValue[]): Promise<Result> {
    return this.#send(text, values, !this.#inTransaction);
  }

  async begin(snapshot: boolean): Promise<void> {
    this.#inTransaction = true;
    await this.#send(beginStatement(snapshot), [], false);
  }

  commit(): Promise<Result> {
    return this.#send("COMMIT", [], true);
  }

  async rollback(): Promise<void> {
    await this.#send("ROLLBACK", [], false).catch((cause: unknown) => {
      this.#engine.crash ??= new Error(reasonOf(cause), { cause });
    });
  }

  async #send(text: string, values: WireValue[], commits: boolean): Promise<Result> {
    const { crash } = this.#engine;
    if (crash) throw new DatabaseUnavailable(reasonOf(crash), { cause: crash });
    try {
      return await this.#engine.run(text, values);
    } catch (cause) {
      const crashed = this.#engine.crash !== undefined;
      if (!crashed && !isTransient(sqlState(cause))) throw cause;
      throw new DatabaseUnavailable(reasonOf(cause), { outcomeUnknown: crashed && commits, cause });
    }
  }
}
