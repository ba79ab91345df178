import { requireEffectRight, hasEffectRight } from "../kernel/access/effect-rights.js";
import { type EffectView, requireEffect, describeEffect, latestReports } from "../kernel/effects/present.js";
import { type EffectMeta, type EffectStatus, Effect, requestOf } from "../kernel/effects/records.js";
import type { Reading } from "../store/store.js";
import type { AttentionSource } from "./attention-source.js";
import { type Page, pageOfRecords } from "./page.js";
import { type Options, stateAt, type Listing, passes } from "./view.js";

export async function readEffect(
  reading: Reading,
  { effect: id, at }: { effect: string } & Options<{ at: number }>,
): Promise<EffectView> {
  await requireEffectRight(reading.access, "read", id);
  const state = stateAt(reading, at);
  const effect = await requireEffect(state, id);
  return {
    ...(await describeEffect(state, reading.access, effect)),
    reports: await latestReports(state, id, effect.meta),
  };
}

export function listEffects(
  reading: Reading,
  listing: Listing<{ status: EffectStatus; task: string }>,
): Promise<Page<EffectView>> {
  const state = stateAt(reading, listing.at);
  return pageOfRecords(state, Effect, listing, async (effect) =>
    passes(effect.meta, listing, ["status", "task"]) &&
    (await hasEffectRight(reading.access, "read", effect.key))
      ? describeEffect(state, reading.access, effect)
      : undefined,
  );
}

export const waitingEffects: AttentionSource<EffectMeta> = {
  name: "effect",
  kind: Effect,
  waitsFor: (access, { key }) => hasEffectRight(access, "resolve", key),
  async describe({ key: id, meta }, { access, state }) {
    const begun = (await hasEffectRight(access, "read", id))
      ? await requestOf(state, id, meta.attempt)
      : undefined;
    const { agent: from, task, status, contested } = meta;
    return { from, title: begun?.title, task, status, contested };
  },
  // The card may have been charged, however the run ended.
  outlastsWorkflow: true,
};
