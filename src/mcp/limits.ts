export const mcpLimits = {
  /** Most clients give up on a call after a minute. */
  waitSeconds: 50,
  /** A model cannot heartbeat while it thinks. */
  defaultLeaseSeconds: 600,
  defaultContextTokens: 4000,
  pageItems: 50,
  artifactBytesPerRead: 32 * 1024,
  /** Twice a request's 8 MiB and more, since sealing escapes each quote and backslash. */
  stdioMessageBytes: 32 * 1024 * 1024,
} as const;
