import { type Problem, isStateboardError } from "../../client/index.js";
import { settingsOf } from "../../client/settings.js";
import { Transport } from "../../client/transport.js";
import { exactJson } from "../../mcp/exact-json.js";
import { noteServerTime } from "./clock.js";

interface Viewer {
  readonly token: string;
  readonly project?: string | undefined;
  readonly agent?: string | undefined;
  readonly onUnauthenticated?: (detail: string) => void;
}

/** The client throws on such a name at once. Sent like this, it gets a refusal that the page can show. */
const sendable = (name = ""): string | undefined => name.trim().replace(/\p{Cc}/gu, "?") || undefined;

/** The client's connection to the server that served this page, under whatever base path. */
export function connect({ token, project, agent, onUnauthenticated }: Viewer): Transport {
  const settings = settingsOf({
    url: new URL("v1", location.href).href,
    // A link that was cut short with "…" then gets the server's 401, which leads back to the sign-in form.
    token: token.replace(/[^ -~]/g, "?"),
    project: sendable(project),
    agent: sendable(agent),
    json: exactJson,
    // A view shows its failure at once, and asks again by itself. Verifying a long log may take minutes.
    retrySeconds: 0,
    timeoutSeconds: Infinity,
    async fetch(url, init) {
      const response = await fetch(url, { ...init, cache: "no-store", redirect: "follow" });
      noteServerTime(response.headers.get("date"));
      if (response.status === 401) onUnauthenticated?.(await detailOf(response.clone()));
      return response;
    },
  });
  return new Transport(settings);
}

export async function detailOf(response: Response): Promise<string> {
  // A proxy's error page is not JSON.
  const problem = (await response.json().catch(() => undefined)) as Problem | undefined;
  return problem?.detail ?? `The server answered ${response.status}.`;
}

/** Whether asking again later may help. */
export function mayRetry(error: unknown): boolean {
  if (isStateboardError(error, "invalid_request")) return false;
  const status = (isStateboardError(error) && error.status) || 0;
  return status < 400 || status === 429 || status >= 500;
}
