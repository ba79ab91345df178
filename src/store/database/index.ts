export type { Database, DatabaseTarget, Session, TransactionOptions } from "./types.js";
export { DatabaseUnavailable, isTransient, sqlState, StartupError } from "./errors.js";
export { migrate } from "./migrate.js";
export { openDatabase } from "./open-database.js";
