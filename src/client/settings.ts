import { invalid } from "./errors.js";
import { type JsonCodec, bigintJson } from "./json.js";

export interface ClientOptions {
  /** `STATEBOARD_URL`, or `http://127.0.0.1:7411`, by default. */
  readonly url?: string | undefined;
  /** `STATEBOARD_TOKEN` by default. */
  readonly token?: string | undefined;
  /** Acts as this agent. Needs an admin token, or one whose `actAs` covers the name. */
  readonly agent?: string | undefined;
  /** For the root token: the project to work in. */
  readonly project?: string | undefined;
  /** How long a request is retried after its first failure; 30 by default, and 0 for never. */
  readonly retrySeconds?: number | undefined;
  /** How long one attempt may take beyond its `waitSeconds`; 60 by default. Raw transfers are not cut off. */
  readonly timeoutSeconds?: number | undefined;
  /** Sent with every request. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly json?: JsonCodec | undefined;
  readonly fetch?: typeof fetch | undefined;
}

/** What the client needs of a response that it reads whole. */
export type TextReply = Pick<Response, "ok" | "status" | "text"> & { readonly headers: Pick<Headers, "get"> };

export interface Settings {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly retrySeconds: number;
  readonly timeoutSeconds: number;
  readonly json: JsonCodec;
  readonly fetch: typeof fetch;
  /** In place of `fetch`, where the body and the reply are text. */
  readonly fetchText?: (url: string, init: RequestInit) => Promise<TextReply>;
}

export function settingsOf(options: ClientOptions): Settings {
  const env = (globalThis as { process?: { env: Record<string, string | undefined> } }).process?.env ?? {};
  const { retrySeconds = 30, timeoutSeconds = 60, json = bigintJson, agent, project } = options;
  if (!(retrySeconds >= 0 && timeoutSeconds > 0))
    throw invalid("retrySeconds must be 0 or more, and timeoutSeconds more than 0.");
  return {
    url: baseUrl(options.url ?? (env.STATEBOARD_URL || "http://127.0.0.1:7411")),
    headers: {
      ...options.headers,
      ...authorization(options.token ?? env.STATEBOARD_TOKEN ?? ""),
      ...(agent !== undefined && { "Stateboard-Agent": nameInHeader(agent) }),
      ...(project !== undefined && { "Stateboard-Project": nameInHeader(project) }),
    },
    retrySeconds,
    timeoutSeconds,
    json,
    fetch: options.fetch ?? ((...request) => fetch(...request)),
  };
}

function baseUrl(given: string): string {
  const text = given.trim();
  const full = text.includes("://") ? text : `http://${text}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  // The text is not quoted: a database URL given here by mistake holds a password.
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password)
    throw invalid("The Stateboard URL must look like http://127.0.0.1:7411, with no user name or password.");
  return url.origin + url.pathname.replace(/(\/v1)?\/*$/, "");
}

function authorization(given: string): Record<string, string> {
  const token = given.trim().replace(/^Bearer\s+/i, "");
  if (/[^ -~]/.test(token)) {
    throw invalid(
      "The Stateboard token has a line break or a character outside ASCII. Copy it again, or save its file as UTF-8, not UTF-16.",
    );
  }
  return token ? { Authorization: `Bearer ${token}` } : {};
}

/** `fetch` sends only Latin-1 in a header, and trims it. */
export function nameInHeader(name: string): string {
  if (name === "" || name !== name.trim() || /[\p{Cc}\p{Cs}]/u.test(name))
    throw invalid(
      `${JSON.stringify(name)} is no name: it is empty, or has outer spaces or control characters.`,
    );
  return name.replace(/[^ -~]+/g, encodeURIComponent);
}
