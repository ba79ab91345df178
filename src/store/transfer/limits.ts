/** `docs/export.md` states these. */
export const transferLimits = {
  /** Above the largest commit, escaped. */
  lineBytes: 256 * 1024 * 1024,
  /** What an unfinished import has stored is swept after this long. */
  importSeconds: 86_400,
} as const;
