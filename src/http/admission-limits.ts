const KiB = 1024;
const MiB = 1024 * KiB;

/** `docs/limits.md` states these. */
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
