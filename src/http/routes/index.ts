import type { Route } from "../route.js";
import { auditRoutes } from "./audit.js";
import { commitRoutes } from "./commits.js";
import { fieldReadRoutes } from "./field-reads.js";
import { fieldWriteRoutes } from "./field-writes.js";
import { healthRoutes } from "./health.js";
import { purgeRoutes } from "./purges.js";
import { specRoutes } from "./spec.js";
import { tokenRoutes } from "./tokens.js";
import { workflowRoutes } from "./workflows.js";

/** In the order of the OpenAPI document. */
export const routes: readonly Route[] = [
  ...workflowRoutes,
  ...specRoutes,
  ...purgeRoutes,
  ...fieldReadRoutes,
  ...fieldWriteRoutes,
  ...commitRoutes,
  ...auditRoutes,
  ...tokenRoutes,
  ...healthRoutes,
];
