/** `docs/artifacts.md` states these. */
export const artifactLimits = {
  bytes: 1024 * 1024 * 1024,
  contentTypeBytes: 255,
  inputsPerVersion: 1000,
  staleCausesPerVersion: 20,
  lineageNodes: 1000,
  /** How long a client may send or take nothing in the middle of a transfer. */
  idleSeconds: 60,
} as const;
