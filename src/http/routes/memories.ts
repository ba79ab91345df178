import { memoryForgettingRoutes } from "./memories-forgetting.js";
import { memoryReadRoutes } from "./memories-reads.js";
import { memoryWriteRoutes } from "./memories-writes.js";

export const memoryRoutes = [...memoryWriteRoutes, ...memoryReadRoutes, ...memoryForgettingRoutes];
