import type { Feature } from "../commit/feature.js";
import { Budget, Charge, Reservation } from "./records.js";

export { setTaskBudgets, taskBudgetsSchema } from "./task-budgets.js";

export const budgetsFeature: Feature = { kinds: [Budget, Reservation, Charge] };
