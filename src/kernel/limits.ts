const KiB = 1024;
const MiB = 1024 * KiB;

/** The bounds that every capability shares. `docs/limits.md` states them; a capability keeps its own beside its rules. */
export const limits = {
  valueBytes: MiB,
  valueDepth: 128,
  requestBytes: 8 * MiB,
  replyBytes: 16 * MiB,
  commitBytes: 64 * MiB,
  operationsPerCommit: 1000,
  readsPerCommit: 10_000,
  pathBytes: 512,
  nameBytes: 128,
  reasonCharacters: 16_384,
  correlationIdBytes: 256,
  specBytes: MiB,
  rulesPerSpec: 1000,
  agentsPerSpec: 10_000,
  selectorsPerList: 1000,
  labelsPerWorkflow: 64,
  labelBytes: 256,
  durationSeconds: 100 * 365 * 86_400,
  pageItems: 1000,
  pageBytes: 8 * MiB,
  refusalsPerWorkflow: 1000,
  idempotencyKeyBytes: 255,
  idempotencySeconds: 86_400,
  tokenCacheSeconds: 2,
  requestsWithUncheckedTokens: 4000,
  queuedCommitsPerWorkflow: 5000,
} as const;

export function describeBytes(bytes: number): string {
  return bytes % MiB === 0 ? `${bytes / MiB} MiB` : `${bytes.toLocaleString("en")} bytes`;
}
