import { DatabaseUnavailable, ReadOnlyDatabase, reasonOf, sqlState, StartupError } from "../errors.js";
import { ConnectFailed, type Failure, isWithoutTls } from "./connector.js";

const OLDEST_MAJOR = 15;

const FIXES: Record<string, string> = {
  "28P01": "Check the user and password in DATABASE_URL, and percent-encode any % or + in them.",
  "28000": "Check the user, sslmode and sslcert in DATABASE_URL, and the server's pg_hba.conf.",
  "3D000": "Create it with createdb, or correct its name in DATABASE_URL.",
  "42501": "Grant the user in DATABASE_URL the right to connect to it.",
  "53300": "Close other connections, or raise the server's max_connections.",
  "57P03": "Start again once Postgres accepts connections.",
};

/** For failures on our side of the connection, by their code or message. */
const FIXES_BY_TEXT: [RegExp, string][] = [
  [/require_auth|channel_binding/, "Change that parameter, or the login method in the server's pg_hba.conf."],
  [/^(CERT_HAS_EXPIRED|CERT_NOT_YET_VALID|CERT_REVOKED)/, "Give the server a new certificate."],
  [/^\w*CRL/, "Name a current list from the server's authority in sslcrl."],
  [
    /^ERR_TLS_CERT_ALTNAME_INVALID/,
    "Use a host that the certificate names, with hostaddr for its address. Or check only its authority, with sslmode=verify-ca&uselibpqcompat=true.",
  ],
  [
    /^\w*(SELF_SIGNED|UNABLE_TO_|CERT_UNTRUSTED|CERT_SIGNATURE)/,
    "Stateboard checks the certificate also where psql does not. Name its authority's file in sslrootcert, or encrypt with no check by sslmode=no-verify.",
  ],
  [/protocol version|no protocols/i, "Check ssl_min_protocol_version and ssl_max_protocol_version."],
  [/before secure TLS/, "Check sslmode in DATABASE_URL. sslnegotiation=direct needs Postgres 17."],
  [/password/i, FIXES["28P01"] ?? ""],
];

export async function checkServer(run: (text: string) => Promise<unknown[]>, place: string): Promise<void> {
  const rows = await run(`SELECT current_setting('server_version_num')::int / 10000 AS major,
    current_setting('server_encoding') AS encoding,
    to_regclass('pg_dist_local_group') IS NOT NULL AND to_regclass('audit_keys') IS NULL AS "isNewOnCitus"`);
  const { major, encoding, isNewOnCitus } = rows[0] as {
    major: number;
    encoding: string;
    isNewOnCitus: boolean;
  };
  if (major < OLDEST_MAJOR) {
    throw new StartupError(
      `The server at ${place} is Postgres ${major}. Upgrade it to ${OLDEST_MAJOR} or later.`,
    );
  }
  if (encoding !== "UTF8") {
    throw new StartupError(
      `The database at ${place} is encoded as ${encoding}, and Stateboard needs UTF8. Create one with createdb --encoding=UTF8 --template=template0.`,
    );
  }
  if (isNewOnCitus && (await run("SELECT FROM pg_dist_local_group WHERE groupid <> 0")).length > 0)
    throw new StartupError(`The server at ${place} is a Citus worker. Name the coordinator in DATABASE_URL.`);
}

export function explainFailure(error: unknown, place: string): StartupError {
  if (error instanceof StartupError) return error;
  const cause = error instanceof DatabaseUnavailable || error instanceof ConnectFailed ? error.cause : error;
  const failures: readonly Failure[] =
    error instanceof ConnectFailed ? error.failures : [{ place, error: cause }];
  const reasons = failures.map((failure) => `at ${failure.place}: ${reasonOf(failure.error)}`).join("; ");
  const fixes = [...new Set(failures.map((failure) => fixFor(failure.error)))].join(" ");
  if (cause instanceof ReadOnlyDatabase)
    return new StartupError(`Cannot use Postgres ${reasons}. ${fixes}`, { cause });
  return new StartupError(`Cannot connect to Postgres ${reasons}. ${fixes}`);
}

function fixFor(error: unknown): string {
  if (error instanceof ReadOnlyDatabase)
    return "Make it writable, name the primary in DATABASE_URL, or wait until a failover has ended.";
  if (isWithoutTls(error)) return "Turn on its TLS, or set sslmode=disable in DATABASE_URL.";
  const text = `${(error as NodeJS.ErrnoException).code ?? ""} ${reasonOf(error)}`;
  return (
    FIXES[sqlState(error) ?? ""] ??
    FIXES_BY_TEXT.find(([pattern]) => pattern.test(text))?.[1] ??
    "Check that Postgres is running, and the host, port and sslmode in DATABASE_URL."
  );
}
