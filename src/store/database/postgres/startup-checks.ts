import pg from "pg";
import { DatabaseUnavailable, reasonOf, sqlState, StartupError } from "../errors.js";

const OLDEST_MAJOR = 15;
const URL_FORM =
  "Write it as postgres://user:password@host:5432/database, and percent-encode any @ : / ? # or % in the password.";

const FIXES: Record<string, string> = {
  "28P01": "Check the user and password in DATABASE_URL.",
  "28000": "Check the user and sslmode in DATABASE_URL, and the server's pg_hba.conf.",
  "3D000": "Create it with createdb, or correct its name in DATABASE_URL.",
  "42501": "Grant the user in DATABASE_URL the right to connect to it.",
  "53300": "Close other connections, or raise the server's max_connections.",
  "57P03": "Start again once Postgres accepts connections.",
};

/** Where the URL points, without its password. Refuses a URL that cannot be read. */
export function describeUrl(config: pg.ClientConfig): string {
  const url = config.connectionString ?? "";
  if (!/^postgres(ql)?:\/\//i.test(url)) {
    throw new StartupError(`DATABASE_URL is not a Postgres URL. ${URL_FORM}`);
  }
  // A bare / ? or # ends the password early, and its pieces would be printed as port and database.
  if (/^[^/]+\/\/[^/?#@]*:[^/?#@]*(?:[/#][^?]*|\?[^=]*)@/.test(url) || url.includes("#")) {
    throw new StartupError(`DATABASE_URL is ambiguous. ${URL_FORM}`);
  }
  try {
    const { host, port, database } = new pg.Client(config);
    return `${host}:${port}/${database ?? ""}`;
  } catch (error) {
    if (error instanceof Error && "path" in error) {
      throw new StartupError(
        `DATABASE_URL names a file that cannot be read (${reasonOf(error)}). Correct its sslcert, sslkey or sslrootcert.`,
      );
    }
    throw new StartupError(`DATABASE_URL is not a valid URL. ${URL_FORM}`);
  }
}

export async function checkServer(run: (text: string) => Promise<unknown[]>, place: string): Promise<void> {
  const rows = await run(`SELECT current_setting('server_version_num')::int / 10000 AS major,
    current_setting('server_encoding') AS encoding`);
  const { major, encoding } = rows[0] as { major: number; encoding: string };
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
}

export function explainFailure(error: unknown, place: string): StartupError {
  if (error instanceof StartupError) return error;
  const cause = error instanceof DatabaseUnavailable ? error.cause : error;
  const reason = reasonOf(cause);
  const fix =
    FIXES[/password/i.test(reason) ? "28P01" : (sqlState(cause) ?? "")] ??
    "Check that Postgres is running, and the host, port and sslmode in DATABASE_URL.";
  return new StartupError(`Cannot connect to Postgres at ${place}: ${reason}. ${fix}`);
}
