import { parseJson } from "../../kernel/json/parse.js";
import { stringifyJson } from "../../kernel/json/stringify.js";
import { noteServerTime } from "./clock.js";
import type { Page } from "./types.js";

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

/** A refusal, or with status 0, a server that could not be reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

interface Caller {
  readonly token: string;
  readonly project?: string | undefined;
  readonly agent?: string | undefined;
  readonly onUnauthenticated?: (error: ApiError) => void;
}

/** A tag for paths that encodes each inserted name as one segment. */
export function url(parts: TemplateStringsArray, ...names: (string | number)[]): string {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

export function queryText(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length > 0
    ? `?${String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])))}`
    : "";
}

// The server decodes only the escapes of non-ASCII bytes in these headers.
const headerName = (name: string): string => name.replace(/[^\0-~]+/gu, encodeURIComponent);

/** The public API, called with the viewer's token. Numbers keep their digits in both directions. */
export class Api {
  constructor(
    private readonly caller: Caller,
    private readonly base = "v1",
  ) {}

  /** Differs between two callers that may be shown different things. */
  get scope(): string {
    return JSON.stringify([this.caller.project, this.caller.agent, this.base]);
  }

  in(workflow: string): Api {
    return new Api(this.caller, url`v1/workflows/${workflow}`);
  }

  as(agent: string | undefined): Api {
    return new Api({ ...this.caller, agent }, this.base);
  }

  async get<Reply>(path: string, query: Query = {}): Promise<Reply> {
    return replyOf(await this.fetch(path + queryText(query)));
  }

  async items<Item>(path: string, query: Query = {}): Promise<Item[]> {
    return (await this.get<Page<Item>>(path, query)).items;
  }

  async send<Reply>(method: "POST" | "PUT" | "DELETE", path: string, body?: object): Promise<Reply> {
    return replyOf(await this.fetch(path, { method, body: body && stringifyJson(body) }));
  }

  async fetch(path: string, init: RequestInit = {}): Promise<Response> {
    const { token, project, agent, onUnauthenticated } = this.caller;
    const headers = new Headers(init.headers);
    // A link that was cut short with "…" then gets the server's 401, which leads back to the sign-in form.
    headers.set("authorization", `Bearer ${token.replace(/[^ -~]/g, "?")}`);
    if (init.body) headers.set("content-type", "application/json");
    if (project) headers.set("stateboard-project", headerName(project));
    if (agent) headers.set("stateboard-agent", headerName(agent));
    const response = await fetch(this.base + path, { ...init, headers, cache: "no-store" }).catch(() => {
      throw new ApiError(0, "The server cannot be reached. Check that it is running.");
    });
    noteServerTime(response.headers.get("date"));
    if (response.ok) return response;
    // A proxy's error page is not JSON.
    const problem = (await response.json().catch(() => ({}))) as { detail?: string };
    const error = new ApiError(response.status, problem.detail ?? `The server answered ${response.status}.`);
    if (error.status === 401) onUnauthenticated?.(error);
    throw error;
  }
}

async function replyOf<Reply>(response: Response): Promise<Reply> {
  return parseJson((await response.text()) || "null") as Reply;
}

/** Whether asking again later may help. */
export function isPassing(error: unknown): boolean {
  return !(error instanceof ApiError) || error.status === 0 || error.status === 429 || error.status >= 500;
}
