const LOOPBACK_FOR_WILDCARD = new Map([
  ["0.0.0.0", "127.0.0.1"],
  ["[::]", "[::1]"],
]);

/** A wildcard address can be listened on, but browsers refuse to connect to it. */
export function reachableUrl(listeningUrl: string): string {
  const url = new URL(listeningUrl);
  url.hostname = LOOPBACK_FOR_WILDCARD.get(url.hostname) ?? url.hostname;
  return url.origin;
}

/** A token that the operator supplied is not passed here, and so stays out of collected output. */
export function banner(url: string, generatedToken: string | undefined): string {
  const token = generatedToken ?? "$STATEBOARD_ADMIN_TOKEN";
  const fragment = generatedToken === undefined ? "" : `#token=${encodeURIComponent(generatedToken)}`;
  return [
    `Stateboard is listening on ${url}`,
    "",
    `  Admin token  ${generatedToken ?? "(the one you supplied)"}`,
    `  Try it       curl -H "Authorization: Bearer ${token}" ${url}/v1/whoami`,
    `  API docs     ${url}/docs`,
    `  Inspector    ${url}/ui${fragment}`,
    "",
  ].join("\n");
}
