/** `docs/memory.md` states these. */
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
} as const;
