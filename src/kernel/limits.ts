// Every limit that a caller can meet. The docs state them.

const KiB = 1024;
const MiB = 1024 * KiB;

export const limits = {
  valueBytes: MiB,
  valueDepth: 128,
  requestBytes: 8 * MiB,
  replyBytes: 16 * MiB,
  commitBytes: 64 * MiB,
  /** Of what a commit sets off, about this much is done in it, and the rest in the commits that follow. */
  consequenceBytes: 8 * MiB,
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
  searchCharacters: 200,
  pageItems: 1000,
  pageBytes: 8 * MiB,
  refusalsPerWorkflow: 1000,
  idempotencyKeyBytes: 255,
  idempotencySeconds: 86_400,
  tokenCacheSeconds: 2,
  requestsWithUncheckedTokens: 4000,
  queuedCommitsPerWorkflow: 5000,
} as const;

export const jsonLimits = {
  /** Of a whole request, which wraps its values in a few more levels. */
  depth: 160,
  /** These two are above what fits in one value: about 132,000 members, or 524,287 items. */
  membersPerObject: 150_000,
  itemsPerList: 600_000,
  /** Objects and lists, each of which takes some 60 bytes of memory. One value has room for 524,288. */
  containersPerRequest: 1_000_000,
  /** What exact arithmetic works with. Any two doubles fit in 650. */
  digits: 1000,
  patchOperations: 10_000,
  /** A patch's `copy` operations may together copy this many values of the largest size. */
  patchCopiedValues: 4,

  /** The YAML parser is far slower than the JSON one. */
  yamlCharacters: 256 * KiB,
  /** Keys, values, comments and punctuation marks. */
  yamlTokens: 100_000,
  yamlAliasedCharacters: MiB,
  schemaCompileSeconds: 3,
  /** A check gets one second, and one more for each of these in its value. */
  schemaCheckCharactersPerSecond: 256 * KiB,
} as const;

/** For a whole commit, with the operations that it applies or rehearses for approvals and proposals. */
export const workLimits = {
  /** The stored values that its patches and merges start from. */
  patchedBytes: 64 * MiB,
  copiedBytes: 16 * MiB,
  /** Adding to or removing from a list shifts the items after that place. */
  shiftedItems: 600_000_000,
  /** Beyond what `schemaCheckCharactersPerSecond` allows its values. */
  schemaSeconds: 20,
} as const;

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
  namedInListing: 100,
  affectedShown: 100,
  staleCauses: 10,
  handoffEntries: 1000,
  /** How long a claim that finds nothing waits for leases that are being expired. */
  claimWaitForTimersSeconds: 10,
  agentsPerClaim: 100,
  resources: 1000,
  reviews: 100,
  waits: 100,
  effectsShown: 100,
  /** How long polls by others leave freed resources to the task that has waited for them, and how often. */
  firstPickSeconds: 10,
  firstPickEverySeconds: 60,
} as const;

export const approvalLimits = {
  quorum: 100,
  reads: 1000,
  operations: 1000,
  titleCharacters: 1024,
} as const;

export const effectLimits = {
  defaultTimeoutSeconds: 300,
  reads: 1000,
  reportsShown: 20,
} as const;

export const questionLimits = { choices: 1000 } as const;

export const budgetLimits = {
  budgetsPerOwner: 100,
  meters: 1000,
  wholeDigits: 30,
  decimalPlaces: 60,
  defaultReservationSeconds: 3600,
  quotaWindowSeconds: 366 * 86_400,
  quotaBlockSeconds: 31 * 86_400,
} as const;

export const messageLimits = {
  selectorsPerMessage: 256,
  typeBytes: 128,
  acknowledgementsShown: 1000,
} as const;

export const proposalLimits = {
  grantsPerWorkflow: 1000,
  /** Current values shown beside a proposal's, in all. */
  shownBytes: 4 * MiB,
} as const;

export const artifactLimits = {
  bytes: 1024 * MiB,
  contentTypeBytes: 255,
  inputsPerVersion: 1000,
  staleCausesPerVersion: 20,
  lineageNodes: 1000,
  /** What uploads leave free on the embedded database's disk, for its log and for other writes. */
  diskReserveBytes: 128 * MiB,
  /** The least that S3 takes for a part of an upload. A multiple of the size of a chunk. */
  bucketPartBytes: 5 * MiB,
  /** For each of the SDK's attempts at a request. */
  bucketSilenceSeconds: 5,
  /** How long a client may send or take nothing in the middle of a transfer. */
  idleSeconds: 60,
} as const;

export const contextLimits = {
  maxTokens: 2_000_000,
  includePatterns: 100,
  queryCharacters: 2000,
  queryWords: 32,
  /** How many of the newest matches of `query` are ranked. */
  queryMatches: 128,
  omittedShown: 20,
  memories: 10,
  openMessages: 200,
  /** How many items before a tool's result its call is looked for. */
  callDistance: 100,
  /** Of the text that one view chooses passages from. */
  passageCharacters: 4 * MiB,
  /** Of each kind of entry, how many that do not fit can give passages. */
  passageEntries: 128,
  passageCacheBytes: 128 * MiB,
  passageCacheSeconds: 300,
} as const;

export const memoryLimits = {
  textCharacters: 65_536,
  dataBytes: 65_536,
  keyBytes: 512,
  tags: 64,
  embeddingDimensions: 8192,
  batchMemories: 1000,
  batchCharacters: 262_144,
  queryCharacters: 16_384,
  scopesPerSearch: 128,
  importBytes: 64 * MiB,
  importMemories: 100_000,
} as const;

/** Of the server's own calls to an embeddings endpoint. */
export const embeddingLimits = {
  textCharacters: 8000,
  batchTexts: 32,
  batchSeconds: 60,
  querySeconds: 3,
  /** After a query's timeout, searches go by words for this long. */
  pauseSeconds: 10,
} as const;

/** A request that waits is an event stream or a long poll. */
export const queryLimits = {
  searchCharacters: 200,
  /** Of a goal, and of an id and labels together. */
  indexedCharacters: 8000,
  indexedRolesPerMember: 8,
  indexedRolesPerAgent: 100,
  statsWorkflows: 100_000,
  statsRows: 100_000,
} as const;

export const feedLimits = {
  waitSeconds: 300,
  waitingPerServer: 20_000,
  waitingPerProject: 15_000,
  waitingPerToken: 10_000,
  pollSeconds: 1,
  keepAliveSeconds: 15,
  stalledSeconds: 30,
} as const;

export const transferLimits = {
  /** Above the largest commit, escaped. */
  lineBytes: 256 * MiB,
  /** Of a line that holds no commit, record or row. An export writes none over 1 MiB. */
  shortLineBytes: 16 * MiB,
  /** What an unfinished import has stored is swept after this long. */
  importSeconds: 86_400,
} as const;

export const templateLimits = {
  /** Of one version: its spec, `ops` and migration. */
  bytes: 2 * MiB,
  stepsPerVersion: 100,
  /** Of those that would not fit, or that more agents could read. */
  pathsShown: 1000,
  agentsShown: 20,
  /** A dry run compares this many pairs of a path and a member. */
  readChecks: 1_000_000,
  workflowsPerJobPage: 1000,
  /** How long the result of a finished job is kept. */
  jobResultSeconds: 7 * 86_400,
} as const;

export const mcpLimits = {
  /** Most clients give up on a call after a minute. */
  waitSeconds: 50,
  /** A model cannot heartbeat while it thinks. */
  defaultLeaseSeconds: 600,
  defaultContextTokens: 4000,
  claimContextTokens: 2000,
  /** How often a waiting claim looks whether its workflow has closed. */
  claimRecheckSeconds: 5,
  /** CrewAI gives up on a call after 30 seconds. */
  suggestedWaitSeconds: 25,
  locksShown: 1000,
  shortestRenewalSeconds: 0.25,
  commitsSearchedForLease: 20,
  pageItems: 50,
  artifactBytesPerRead: 32 * KiB,
  /** Twice a request's 8 MiB and more, since sealing escapes each quote and backslash. */
  stdioMessageBytes: 32 * MiB,
} as const;

export const admissionLimits = {
  /** What one token may hold. A project may hold twice as much, and a server four times. */
  perToken: { requests: 4000, uploads: 2000, bytes: 128 * MiB, slots: 128 },
  /** A token that holds less than this part of its limit gets in though its project is full; a project likewise. */
  reservedPart: 0.01,
  /** A body takes a slot for each of these, which bounds how much is parsed at once. */
  slotBytes: 64 * KiB,
  /** The number of requests bounds the memory of bodies this small, so their bytes are not counted. */
  smallBytes: 16 * KiB,
  /** What a streamed upload or download keeps in memory. */
  streamBytes: 256 * KiB,
  /** Above the requests, uploads and watchers that a server admits. Further ones are closed at once. */
  connections: 50_000,
  queueSeconds: 30,
  idleSeconds: 60,
} as const;

export const pacingLimits = {
  /** A token with more than `requests` in flight gets only `slots`, if another has called within `sharedSeconds`. */
  backlog: { requests: 500, slots: 16, sharedSeconds: 60 },
  /** A token's further 429s are delayed. */
  refusals: { perSecond: 1000, longestSeconds: 10 },
  /** Of one token's requests, `perTurn` are taken up in a turn of the event loop, while under `waiting` wait in all. */
  arrivals: { perTurn: 64, waiting: 10_000 },
  /** The longest that requests wait for new connections to be accepted. */
  acceptPause: { connections: 256, milliseconds: 200 },
} as const;

export const signInLimits = {
  /** How long the provider's keys are trusted before they are fetched again, and how long if that fails. */
  keysSeconds: 600,
  keysInOutageSeconds: 86_400,
  fetchGapSeconds: 1,
  /** For each request to the provider. */
  providerSeconds: 5,
  /** How far the provider's clock may be ahead. */
  earlySeconds: 60,
  defaultSessionSeconds: 8 * 3600,
  longestSessionSeconds: 30 * 86_400,
  /** On one server. */
  inFlight: { checks: 4000, "sign-ins": 100 },
  bodyBytes: 32 * KiB,
} as const;

export const explainLimits = { depth: 20, causes: 100 } as const;

export function describeBytes(bytes: number): string {
  return bytes % MiB === 0 ? `${bytes / MiB} MiB` : `${bytes.toLocaleString("en")} bytes`;
}

export const jobLimits = {
  leaseSeconds: 5,
  longestBackoffSeconds: 300,
  runningPerServer: 4,
  /** Each webhook is a lane. */
  runningPerLane: 32,
} as const;

export const webhookLimits = {
  perProject: 50,
  urlCharacters: 2048,
  eventPatterns: 100,
  timeoutSeconds: 15,
  /** Of a receiver's reply, which is thrown away. */
  replyBytes: 64 * KiB,
  /** The waits between attempts: over 27 hours in all. */
  retrySeconds: [1, 5, 30, 120, 600, 1800, 3600, 7200, 14_400, 28_800, 43_200],
  /** For one webhook, of each status. */
  deliveriesKept: 100_000,
  keptSeconds: 7 * 86_400,
  defaultOverlapSeconds: 86_400,
  overlapSeconds: 30 * 86_400,
  /** How long creating or changing one waits for the commits that are being written. */
  inFlightWaitSeconds: 30,
} as const;

export const schemaLimits = {
  /** That have a schema of their own. */
  projects: 100,
  /** How long a server relies on having seen that a project is not moving. */
  trustSeconds: 2,
  /** How long a move is announced before it begins. It must be longer than the above, in every release. */
  noticeSeconds: 2.5,
  /** How long a request waits for a move or a migration. */
  waitSeconds: 5,
  /** After this long without work on a server, a project's background loops there run `quietFactor` times less often. */
  quietSeconds: 60,
  quietFactor: 10,
} as const;
