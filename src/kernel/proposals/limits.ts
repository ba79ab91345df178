export const proposalLimits = {
  grantsPerWorkflow: 1000,
  /** Current values shown beside a proposal's, in all. */
  shownBytes: 4 * 1024 * 1024,
} as const;
