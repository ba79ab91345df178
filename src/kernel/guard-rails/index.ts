import { type Feature, reaction } from "../commit/feature.js";
import { referenceKinds } from "../commit/references.js";
import { TaskTally } from "../tasks/records.js";
import { Workflow } from "../workflow/records.js";
import { checkGuardRails, followStatus } from "./check.js";
import { followSpec, passDeadline } from "./deadline.js";
import { Deadline, GuardPause } from "./records.js";
import { noteProgress, watchesProgress } from "./steps.js";

export const guardRailsFeature: Feature = {
  kinds: [GuardPause, Deadline],
  timers: [passDeadline],
  reactions: [
    followSpec,
    reaction(Workflow, followStatus),
    ...referenceKinds.map((kind) => reaction(kind, noteProgress, watchesProgress)),
  ],
  finish: { after: [TaskTally, Workflow], run: checkGuardRails },
};
