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
} as const;
