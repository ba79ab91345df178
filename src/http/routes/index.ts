import { type Route, tagged } from "../route.js";
import { accessRoutes } from "./access.js";
import { approvalRoutes } from "./approvals.js";
import { artifactRoutes } from "./artifacts.js";
import { auditRoutes } from "./audit.js";
import { budgetRoutes } from "./budgets.js";
import { claimRoutes } from "./claims.js";
import { commitRoutes } from "./commits.js";
import { contextRoutes } from "./context.js";
import { effectRoutes } from "./effects.js";
import { fieldReadRoutes } from "./field-reads.js";
import { fieldWriteRoutes } from "./field-writes.js";
import { handoffRoutes } from "./handoffs.js";
import { healthRoutes } from "./health.js";
import { historyRoutes } from "./history.js";
import { mcpRoutes } from "./mcp.js";
import { memoryForgettingRoutes } from "./memories-forgetting.js";
import { memoryReadRoutes } from "./memories-reads.js";
import { memoryWriteRoutes } from "./memories-writes.js";
import { messageRoutes } from "./messages.js";
import { metricsRoutes } from "./metrics.js";
import { proposalRoutes } from "./proposals.js";
import { purgeRoutes } from "./purges.js";
import { queryRoutes } from "./queries.js";
import { questionRoutes } from "./questions.js";
import { quotaRoutes } from "./quotas.js";
import { specRoutes } from "./spec.js";
import { leaseRoutes } from "./tasks-leases.js";
import { taskRoutes } from "./tasks.js";
import { templateRoutes } from "./templates.js";
import { tokenRoutes } from "./tokens.js";
import { transferRoutes } from "./transfer.js";
import { watchRoutes } from "./watch.js";
import { webhookRoutes } from "./webhooks.js";
import { workflowRoutes } from "./workflows.js";

/** In the order of the OpenAPI document. */
export const routes: readonly Route[] = [
  ...tagged("Workflows", workflowRoutes, specRoutes, accessRoutes, purgeRoutes),
  ...tagged("Templates", templateRoutes),
  ...tagged("Queries", queryRoutes),
  ...tagged("Fields", fieldReadRoutes, fieldWriteRoutes, commitRoutes),
  ...tagged("Audit", auditRoutes),
  ...tagged("Tasks", taskRoutes, claimRoutes, leaseRoutes, handoffRoutes),
  ...tagged("Audit", watchRoutes),
  ...tagged("Budgets", budgetRoutes, quotaRoutes),
  ...tagged("Approvals", approvalRoutes),
  ...tagged("Effects", effectRoutes),
  ...tagged("Questions", questionRoutes),
  ...tagged("Messages", messageRoutes),
  ...tagged("Context", contextRoutes),
  ...tagged("Memory", memoryWriteRoutes, memoryReadRoutes, memoryForgettingRoutes),
  ...tagged("Proposals", proposalRoutes),
  ...tagged("History", historyRoutes),
  ...tagged("Artifacts", artifactRoutes),
  ...tagged("History", transferRoutes),
  ...tagged("Webhooks", webhookRoutes),
  ...tagged("Tokens", tokenRoutes),
  ...tagged("Server", healthRoutes, metricsRoutes, mcpRoutes),
];
