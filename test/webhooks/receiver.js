import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";

/** A loopback receiver that keeps every request. `answer` gives the status, or replies itself and gives none. */
export async function startReceiver(answer = () => 204, certificate = undefined) {
  const receiver = { requests: [], answer };
  const server = (certificate ? https : http).createServer(certificate ?? {}, async (request, response) => {
    // A sender that is killed leaves half a request.
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const received = { url: request.url, headers: request.headers, body, event: JSON.parse(body) };
    receiver.requests.push(received);
    const status = await receiver.answer(received, response);
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address();
  const close = () => void server.close().closeAllConnections();
  return Object.assign(receiver, { port, url: `http://127.0.0.1:${port}`, close });
}
