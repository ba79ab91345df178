import { Unfinished } from "../commit/fan-out.js";
import { type Feature, reaction } from "../commit/feature.js";
import { GuardPause } from "../lifecycle/pause.js";
import { referenceKinds } from "../references/references.js";
import { TaskTally } from "../tasks/records.js";
import { noteProgress, watchesProgress } from "../tasks/steps.js";
import { Workflow } from "../workflow/records.js";
import { checkGuardRails, followStatus, noteTasksFinished } from "./check.js";
import { followSpec, passDeadline, Deadline } from "./deadline.js";

export const guardRailsFeature: Feature = {
  kinds: [GuardPause, Deadline],
  timers: [passDeadline],
  reactions: [
    followSpec,
    reaction(Workflow, followStatus),
    reaction(Workflow, noteTasksFinished),
    ...referenceKinds.map((kind) => reaction(kind, noteProgress, watchesProgress)),
  ],
  finish: { after: [TaskTally, Workflow, Unfinished], run: checkGuardRails },
};
