import { once } from "node:events";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";

const board = useBoard();

test("a connection that has sent nothing is dropped when the server closes", async () => {
  const socket = connect(Number(new URL(board.url).port), "127.0.0.1");
  await once(socket, "connect");
  // Connections are accepted in order, so this reply shows that the server holds the silent one.
  await board.admin.ok.get("/healthz");
  let received = "";
  socket.on("data", (bytes) => (received += bytes));
  await Promise.all([board.server.close(), once(socket, "close")]);
  // Left to time out, it would have been sent an error first.
  expect(received).toBe("");
});
