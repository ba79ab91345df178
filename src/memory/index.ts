export { scopesInWorkflow } from "./reach.js";
export { type MemoryHit, type MemorySearch, searchMemories } from "./search.js";
