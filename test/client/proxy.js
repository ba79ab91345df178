import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { onTestFinished } from "vitest";

export async function listen(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, close, server };
}

/**
 * Stands before a test's server. `fault(request)` may name what goes wrong: "drop" loses the reply after the server
 * has acted, "cut" breaks it off, and a function answers in the server's place.
 */
export async function faultyProxy(target, fault = () => undefined) {
  const requests = [];
  const { url, server } = await listen((request, response) => {
    const { method, headers } = request;
    requests.push({ method, url: request.url, headers, at: performance.now() });
    const kind = fault(request);
    if (typeof kind === "function") return kind(response);
    const upstream = forward(target + request.url, { method, headers }, (reply) => {
      if (kind === "drop") return reply.resume().on("end", () => response.destroy());
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on("error", () => response.destroy());
      if (kind !== "cut") return reply.pipe(response);
      reply.once("data", (data) => response.write(data.subarray(0, -5), () => response.destroy()));
    });
    upstream.on("error", () => response.destroy());
    response.on("close", () => upstream.destroy());
    request.pipe(upstream);
  });
  return { url, requests, hangUp: () => server.closeAllConnections() };
}

/** Gives each of the faults once, to the requests whose URL matches. */
export function inTurn(pattern, ...faults) {
  return ({ url }) => (pattern.test(url) ? faults.shift() : undefined);
}
