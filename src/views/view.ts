import type { z } from "zod";
import type { Loosely } from "../kernel/commit/operation.js";
import { Refusal } from "../kernel/refusal.js";
import type { Records } from "../kernel/state/snapshot.js";
import type { Reading } from "../store/store.js";
import type { PageRequest } from "./page.js";

/** The members of a query string, each of which may be left out. */
export type Options<Members> = { readonly [Name in keyof Members]?: Members[Name] | undefined };
export type AsOf = Options<{ at: number }>;
export type Listing<Filters = unknown> = PageRequest & AsOf & Options<Filters>;

/** What a view gives for a reply of this schema. */
export type ViewOf<Schema> = Loosely<z.infer<Schema>>;

/** The workflow as it was at `?at=`, or as it is. */
export function stateAt({ state }: Reading, at: number | undefined): Records {
  if (at === undefined || at === state.seq) return state;
  if (at > state.seq)
    throw new Refusal("invalid_request", `There is no commit ${at} yet: the workflow is at ${state.seq}.`);
  return state.at(at);
}

/** Whether the item has the value that the request gives, if it gives one, for each of these members. */
export function passes<Member extends string>(
  item: Options<Record<NoInfer<Member>, unknown>>,
  request: Options<Record<NoInfer<Member>, unknown>>,
  members: readonly Member[],
): boolean {
  return members.every((member) => request[member] === undefined || request[member] === item[member]);
}

/** Whether one of the texts holds what is searched for, in any case. Pass only what the reader may see. */
export function isFound(search: string | undefined, ...texts: readonly (string | undefined)[]): boolean {
  return !search || texts.some((text) => text?.toLowerCase().includes(search.toLowerCase()));
}
