import { routes } from "../../src/http/routes/index.js";
import { problemSchema } from "../../src/http/problem.js";

// The router prefers fixed segments to parameters, and parameters to a wildcard.
const rank = ({ url }) => url.replace(/[^/]+/g, (segment) => ({ "*": "2", ":": "1" })[segment[0]] ?? "0");

const matchers = routes
  .toSorted((a, b) => rank(a).localeCompare(rank(b)))
  .map((route) => ({
    route,
    pattern: new RegExp(`^${route.url.replace(/:\w+/g, "[^/]+").replace(/\*\w+/, ".*")}$`),
  }));

/** Throws if a JSON reply is not what its route declares, so every test also checks the OpenAPI document. */
export function checkAgainstContract(method, url, { status, body }) {
  const { pathname } = new URL(url);
  const route = matchers.find(
    (known) => known.route.method === method && known.pattern.test(pathname),
  )?.route;
  if (body === undefined || (status < 400 && (!route || route.replyType))) return;
  const { error } = (status < 400 ? route.reply : problemSchema).safeParse(body);
  if (error)
    throw new Error(`${method} ${pathname} gave a ${status} that breaks its schema: ${error.message}`);
}
