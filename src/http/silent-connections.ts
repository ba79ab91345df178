import type { Socket } from "node:net";
import type { FastifyInstance } from "fastify";

/**
 * Node closes a connection as idle only after its first request. One that has sent nothing, such as `fetch` opens
 * after an abort, would hold up the shutdown for over a minute.
 */
export function dropSilentConnectionsOnClose(app: FastifyInstance): void {
  const sockets = new Set<Socket>();
  app.server.on("connection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });
  app.addHook("preClose", (done) => {
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    done();
  });
}
