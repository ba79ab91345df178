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

/** The server's hints are for callers of its routes. */
const HINTS: readonly (readonly [RegExp, string])[] = [
  [/GET \/v1\/workflows (?=lists yours\.$)/, "`stateboard workflows` "],
  [/GET \/v1\/templates (?=lists them\.$)/, "`stateboard templates` "],
  [/GET \/v1\/tokens (?=lists the ids)/, "`stateboard token list` "],
  [/POST \/v1\/tokens\.$/, "run `stateboard token`."],
  [/GET …\/tasks (?=lists them\.$)/, "`stateboard tasks` "],
  [/GET …\/checkpoints lists them\.$/, "`stateboard log` shows where each was set."],
  [
    /GET …\/(approvals|effects|proposals|questions) lists them\./,
    "See `stateboard inbox` or `stateboard status`.",
  ],
  [/PATCH it with \{"enabled": true\}/, "Run `stateboard webhook enable ID`"],
  [/Fork it to go on working\.$/, "To go on working, start a new workflow."],
];

function inTerminalWords(message: string): string {
  return HINTS.reduce((text, [hint, words]) => text.replace(hint, words), message);
}

/** Undefined for a fault in this program, whose stack trace is wanted. */
export function asFailure(error: unknown): Failure | undefined {
  if (error instanceof Failure) return error;
  if (error instanceof JsonError) return new Failure(EXIT.usage, error.message);
  if (isStateboardError(error)) {
    const conflict = [409, 412, 428].includes(error.status ?? 0);
    const doubt = error.unsettledKey === undefined ? "" : " The change may have been applied.";
    return new Failure(
      EXIT_BY_CODE[error.code] ?? (conflict ? EXIT.conflict : EXIT.failed),
      inTerminalWords(error.message) + doubt,
    );
  }
  if (error instanceof StartupError || (error instanceof Error && "syscall" in error))
    return new Failure(EXIT.failed, error.message);
  return undefined;
}
