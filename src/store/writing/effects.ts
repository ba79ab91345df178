import type { Effect } from "../../kernel/commit/draft.js";
import type { EraseEffect } from "../../kernel/history/erase.js";
import type { Session } from "../database/index.js";
import { eraseField } from "../erase.js";
import type { Head } from "../reading/head.js";

/** Runs in the commit's transaction, after its rows are written; `head` is the workflow's new one. */
export type EffectHandler = (session: Session, head: Head, effect: Effect) => Promise<void>;

/** By the name of the effect that an `exclusive` operation leaves. */
export const effectHandlers: Readonly<Record<string, EffectHandler>> = {
  erase: (session, head, effect) => eraseField(session, head, effect as EraseEffect),
};
