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
  const { retentionSeconds } = draft.access.spec.source;
  if (closedAt === undefined || retentionSeconds === undefined || before?.meta.closedAt !== undefined) return;
  await draft.put(Retention, ONLY, { meta: { purgeAt: secondsAfter(closedAt, retentionSeconds) } });
});
