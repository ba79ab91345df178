import { type ErrorCode, isStateboardError } from "../client/index.js";
import { JsonError } from "../kernel/json/error.js";
import { StartupError } from "../store/database/errors.js";

export const EXIT = {
  failed: 1,
  usage: 2,
  notFound: 3,
  conflict: 4,
  denied: 5,
  unreachable: 6,
  broken: 7,
} as const;

export class Failure extends Error {
  constructor(
    readonly exitCode: number,
    message: string,
  ) {
    super(message);
  }
}

const EXIT_BY_CODE: Partial<Record<ErrorCode, number>> = {
  invalid_request: EXIT.usage,
  not_found: EXIT.notFound,
  unauthenticated: EXIT.denied,
  forbidden: EXIT.denied,
  unreachable: EXIT.unreachable,
  bad_reply: EXIT.unreachable,
  unavailable: EXIT.unreachable,
};

/** Undefined for a fault in this program, whose stack trace is wanted. */
export function asFailure(error: unknown): Failure | undefined {
  if (error instanceof Failure) return error;
  if (error instanceof JsonError) return new Failure(EXIT.usage, error.message);
  if (isStateboardError(error)) {
    const conflict = [409, 412, 428].includes(error.status ?? 0);
    const doubt = error.unsettledKey === undefined ? "" : " The change may have been applied.";
    return new Failure(
      EXIT_BY_CODE[error.code] ?? (conflict ? EXIT.conflict : EXIT.failed),
      error.message + doubt,
    );
  }
  if (error instanceof StartupError || (error instanceof Error && "syscall" in error))
    return new Failure(EXIT.failed, error.message);
  return undefined;
}
