import { approvalsFeature } from "../approvals/index.js";
import { artifactsFeature } from "../artifacts/index.js";
import type { Feature } from "../commit/feature.js";
import { effectsFeature } from "../effects/index.js";
import { fieldsFeature } from "../fields/index.js";
import { guardRailsFeature } from "../guard-rails/index.js";
import { historyFeature } from "../history/index.js";
import { workflowFeature } from "../lifecycle/index.js";
import { messagesFeature } from "../messages/index.js";
import { proposalsFeature } from "../proposals/index.js";
import { questionsFeature } from "../questions/index.js";
import { budgetsFeature } from "../spending/index.js";
import { tasksFeature } from "../tasks/index.js";
import { templatesFeature } from "../templates/index.js";

/** Every capability of the kernel. Reactions and `finish` steps run in this order. */
export const features: readonly Feature[] = [
  workflowFeature,
  fieldsFeature,
  artifactsFeature,
  budgetsFeature,
  approvalsFeature,
  questionsFeature,
  effectsFeature,
  messagesFeature,
  proposalsFeature,
  historyFeature,
  templatesFeature,
  tasksFeature,
  guardRailsFeature,
];
