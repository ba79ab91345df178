import type { Draft } from "../commit/draft.js";
import { reaction } from "../commit/feature.js";
import { secondsAfter } from "../schemas.js";
import { ONLY, type RecordKind, sortable } from "../state/records.js";
import { Workflow } from "../workflow/records.js";

export const RETENTION_TOPIC = "retention";

/** When a closed workflow is to be purged. */
export const Retention: RecordKind<{ purgeAt: number }> = {
  name: "retention",
  keep: "both",
  links: ({ meta }) => [{ topic: RETENTION_TOPIC, sort: sortable(meta.purgeAt), projectWide: true }],
};

export const startRetention = reaction(Workflow, async (draft, { before, after }) => {
  const closedAt = after?.meta.closedAt;
  if (closedAt !== undefined && before?.meta.closedAt === undefined) await retainFrom(draft, closedAt);
});

/** An archive that is imported after its time would be purged on arrival. True if it is given that time again. */
export async function renewLapsedRetention(draft: Draft): Promise<boolean> {
  const lapsed = ((await draft.state.get(Retention, ONLY))?.meta.purgeAt ?? Infinity) <= draft.now;
  if (lapsed) await retainFrom(draft, draft.now);
  return lapsed;
}

async function retainFrom(draft: Draft, start: number): Promise<void> {
  const { retentionSeconds } = draft.access.spec.source;
  if (retentionSeconds !== undefined)
    await draft.put(Retention, ONLY, { meta: { purgeAt: secondsAfter(start, retentionSeconds) } });
}
