import type { Actor } from "../../kernel/access/actor.js";
import type { Session } from "../../store/database/index.js";

/** A transaction of an actor to whom the scope is open. */
export interface Writer {
  readonly session: Session;
  readonly actor: Actor;
  readonly now: number;
}
