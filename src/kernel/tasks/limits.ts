/** `docs/tasks.md` states these. */
export const taskLimits = {
  dependencies: 10_000,
  conditions: 100,
  inputs: 1000,
  assignees: 100,
  priority: 1_000_000_000,
  attempts: 1_000_000,
  leaseSeconds: 30 * 86_400,
  backOffSeconds: 3600,
  errorsShown: 20,
  blockersShown: 20,
  staleCauses: 10,
  handoffEntries: 1000,
  agentsPerClaim: 100,
} as const;
