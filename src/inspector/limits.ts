/** How much the inspector holds or draws at once. `docs/inspector.md` states them. */
export const limits = {
  timelineCommits: 60,
  pageItems: 50,
  treeFields: 200,
  refusals: 1000,
  listedTasks: 1000,
  graphTasksByDefault: 150,
  graphEdges: 3000,
  tasksPerLookup: 25,
  memoryHits: 1000,
  chartBars: 12,
  shownCharacters: 10_000,
  textPreviewBytes: 256 * 1024,
  imagePreviewBytes: 16 * 1024 * 1024,
  redrawMilliseconds: 250,
  pollMilliseconds: 3000,
} as const;
