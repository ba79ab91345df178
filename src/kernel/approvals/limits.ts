export const approvalLimits = {
  quorum: 100,
  reads: 1000,
  operations: 1000,
  titleCharacters: 1024,
} as const;
