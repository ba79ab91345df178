import { type Problem, StateboardError } from "./errors.js";
import type { Settings, TextReply } from "./settings.js";

export function unreachable({ url }: Settings, cause: unknown): StateboardError {
  const inner = ((cause as Error).cause ?? cause) as Error & { code?: unknown };
  const reason = typeof inner.code === "string" ? inner.code : inner.message;
  return new StateboardError(
    "unreachable",
    `Cannot reach Stateboard at ${url} (${reason}). Check the URL, and that the server is running.`,
    { cause },
  );
}

export function badReply({ url }: Settings, { status, headers }: TextReply): StateboardError {
  const location = headers.get("location");
  const what = location
    ? `a redirect to ${location}`
    : `HTTP ${status}, ${headers.get("content-type") ?? "no type"}`;
  const message = `${url} did not answer as Stateboard does (${what}). Check the URL.`;
  return new StateboardError("bad_reply", message, { status, retryAfterSeconds: retryAfter(headers) });
}

function retryAfter(headers: TextReply["headers"]): number | undefined {
  const header = headers.get("retry-after") ?? "";
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0);
}

export async function errorFromResponse(settings: Settings, response: TextReply): Promise<StateboardError> {
  const { status, headers } = response;
  const text = await response.text();
  if (!headers.get("content-type")?.includes("problem+json") || !text.includes("urn:stateboard:"))
    return badReply(settings, response);
  const problem = settings.json.parse(text) as Problem;
  const message =
    problem.code !== "unauthenticated"
      ? problem.detail
      : "Authorization" in settings.headers
        ? `Stateboard at ${settings.url} refused the token. ${problem.detail}`
        : `Stateboard at ${settings.url} needs a token. Pass \`token\`, or set STATEBOARD_TOKEN.`;
  return new StateboardError(problem.code, message, {
    status,
    problem,
    retryAfterSeconds: retryAfter(headers),
  });
}
