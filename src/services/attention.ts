import { Refusal } from "../kernel/refusal.js";
import { ATTENTION_TOPIC } from "../kernel/state/attention.js";
import { type AttentionListing, type AttentionPage, digestOf, listAttention } from "../views/attention.js";
import type { Caller, LongPoll } from "./caller.js";

interface AttentionRequest extends AttentionListing {
  readonly waitSeconds?: number | undefined;
  readonly changedFrom?: string | undefined;
}

type Attempt = () => Promise<AttentionPage | undefined>;

/** Lists what waits: as soon as there is something, or as soon as it differs from `changedFrom`, or when the wait is over. */
export async function awaitAttention(
  { store, actor }: Caller,
  request: AttentionRequest,
  wait: (poll: LongPoll, attempt: Attempt) => ReturnType<Attempt>,
): Promise<AttentionPage> {
  const { waitSeconds, changedFrom, all } = request;
  if (all && !actor.admin)
    throw new Refusal(
      "forbidden",
      "Only an admin may list what waits for anyone. Leave out `all` for your own.",
    );
  if (waitSeconds === undefined && changedFrom === undefined) return listAttention(store, actor, request);
  const read = async (): Promise<AttentionPage> => {
    const page = await listAttention(store, actor, request);
    return { ...page, digest: await digestOf(store, actor, request, page) };
  };
  const group = JSON.stringify([
    "attention",
    actor.agent,
    actor.actedBy,
    actor.admin,
    actor.workflow,
    request,
  ]);
  const poll = { waitSeconds, group, topic: ATTENTION_TOPIC, orLosesEntry: true };
  const awaited = await wait(poll, async () => {
    const page = await read();
    return (changedFrom === undefined ? page.items.length > 0 : page.digest !== changedFrom)
      ? page
      : undefined;
  });
  return awaited ?? read();
}
