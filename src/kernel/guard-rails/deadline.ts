import { reaction, timer } from "../commit/feature.js";
import { formatTime } from "../schemas.js";
import { ONLY } from "../state/records.js";
import { Spec, isClosed } from "../workflow/records.js";
import { pause } from "./pause.js";
import { Deadline } from "./records.js";

export const followSpec = reaction(Spec, async (draft) => {
  const { deadline } = draft.access.spec.source;
  const at = deadline === undefined ? undefined : Date.parse(deadline);
  if (at === (await draft.state.get(Deadline, ONLY))?.meta.at) return;
  if (at === undefined) await draft.remove(Deadline, ONLY);
  else await draft.put(Deadline, ONLY, { meta: { at, passed: false } });
});

export const passDeadline = timer(Deadline, async (draft, { meta: { at } }) => {
  await draft.put(Deadline, ONLY, { meta: { at, passed: true } });
  if (isClosed(draft.access.workflow.status)) return;
  await pause(
    draft,
    "deadline",
    `The workflow's deadline ${formatTime(at)} has passed. Set it running to go on, or close it.`,
  );
});
