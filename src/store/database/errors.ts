export const INSUFFICIENT_PRIVILEGE = "42501";

/** The server cannot start. The message is one line with the cause and the fix, and no secret. */
export class StartupError extends Error {
  override readonly name = "StartupError";
}

/** The database did not do the work just now; the same work may succeed later. */
export class DatabaseUnavailable extends Error {
  override readonly name = "DatabaseUnavailable";
  /** The work was sent for commit and no answer came, so it may have been applied. */
  readonly outcomeUnknown: boolean;

  constructor(
    readonly reason: string,
    options: { outcomeUnknown?: boolean; cause?: unknown } = {},
  ) {
    super(`The database is unavailable: ${reason}`, { cause: options.cause });
    this.outcomeUnknown = options.outcomeUnknown ?? false;
  }
}

/** Why a server cannot be used until it takes writes. The message names no host, so anyone may see it. */
export class ReadOnlyDatabase extends Error {
  override readonly name = "ReadOnlyDatabase";
}

/** The cause of a failure to start or to get a connection, if it is that the database is read-only. */
export function readOnlyCause(error: unknown): ReadOnlyDatabase | undefined {
  if (error instanceof ReadOnlyDatabase) return error;
  return error instanceof Error ? readOnlyCause(error.cause) : undefined;
}

/** The SQLSTATE with which the database refused a statement. An unknown outcome has none. */
export function sqlState(error: unknown): string | undefined {
  if (error instanceof DatabaseUnavailable) {
    return error.outcomeUnknown ? undefined : sqlState(error.cause);
  }
  // System errors such as EPIPE have a five-letter code too, but no severity.
  const fromDatabase = error instanceof Error && "severity" in error && "code" in error;
  return fromDatabase && typeof error.code === "string" ? error.code : undefined;
}

/** After such an error the session that raised it is gone. */
export function isFatal(error: unknown): boolean {
  return (
    error instanceof Error &&
    "severity" in error &&
    (error.severity === "FATAL" || error.severity === "PANIC")
  );
}

/** Out of disk, memory or connections; a lock timeout; a statement timeout. */
export function isTransient(state: string | undefined): boolean {
  return state?.startsWith("53") === true || state === "55P03" || state === "57014";
}

export function reasonOf(error: unknown): string {
  // A host with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return (error instanceof Error ? error.message : String(error)).replace(/\s+/g, " ").trim();
}
