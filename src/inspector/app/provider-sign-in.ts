import { type Schemas, Stateboard } from "../../client/index.js";
import { connect, detailOf } from "../api/connect.js";
import { storeToken } from "./stored-token.js";

/** Kept by this tab alone, so a link from someone else's sign-in cannot finish here. */
const PENDING = "stateboard.pendingSignIn";

interface Pending {
  readonly attempt: unknown;
  /** The link that was opened. */
  readonly fragment: string;
}

async function ask<Reply>(path: string, body?: object): Promise<Reply> {
  const post = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`ui/sign-in${path}`, body && post);
  if (!response.ok) throw new Error(await detailOf(response));
  return (await response.json()) as Reply;
}

/** The host of the identity provider, if the server has one. */
export async function findProvider(): Promise<string | null> {
  return (await ask<{ provider: string | null }>("")).provider;
}

export async function goToProvider(): Promise<void> {
  const redirectUri = location.origin + location.pathname;
  const { url, attempt } = await ask<{ url: string; attempt: unknown }>("/begin", { redirectUri });
  sessionStorage.setItem(PENDING, JSON.stringify({ attempt, fragment: location.hash } satisfies Pending));
  location.assign(url);
}

/** If the provider has just sent the browser back, signs in and restores the link. Gives what went wrong, if anything. */
export async function returnFromProvider(): Promise<string | undefined> {
  const query = new URLSearchParams(location.search);
  if (!query.has("code") && !query.has("error")) return undefined;
  const returnedTo = location.href;
  const pending = JSON.parse(sessionStorage.getItem(PENDING) ?? "null") as Pending | null;
  sessionStorage.removeItem(PENDING);
  history.replaceState(null, "", location.pathname + (pending?.fragment ?? ""));
  if (!pending) return "That sign-in did not start in this tab. Sign in again.";
  try {
    storeToken((await ask<{ token: string }>("/finish", { returnedTo, attempt: pending.attempt })).token);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

/** Revokes the token of a sign-in. A token that was typed in may be in use elsewhere. */
export async function endSession(token: string, { signedIn, tokenId }: Schemas["Identity"]): Promise<void> {
  if (signedIn && tokenId)
    await new Stateboard(connect({ token })).call("DELETE /v1/tokens/{tokenId}", { params: { tokenId } });
}
