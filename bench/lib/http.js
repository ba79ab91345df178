import { get, request } from "node:http";
import { connect } from "node:net";

/** The body of the reply in `text`, or undefined until all of it has come. */
function bodyOf(text) {
  const start = text.indexOf("\r\n\r\n") + 4;
  if (start < 4) return undefined;
  const head = text.slice(0, start);
  if (!/transfer-encoding: chunked/i.test(head)) {
    const length = Number(/content-length: (\d+)/i.exec(head)?.[1] ?? 0);
    return text.length >= start + length ? text.slice(start) : undefined;
  }
  if (!text.endsWith("\r\n\r\n")) return undefined;
  for (let [at, body] = [start, ""]; at < text.length;) {
    const size = parseInt(text.slice(at, at + 16), 16);
    if (size === 0) return body;
    at = text.indexOf("\r\n", at) + 2;
    body += text.slice(at, at + size);
    at += size + 2;
  }
  return undefined;
}

/**
 * JSON over raw kept-alive sockets, one for each request in flight. A full HTTP client would take as much of a small
 * machine as the servers do, and flatten every ratio.
 */
export class Client {
  #idle = [];

  constructor(port, token) {
    this.port = port;
    this.headers = token ? { authorization: `Bearer ${token}` } : {};
    this.head = `HTTP/1.1\r\nhost: 127.0.0.1\r\n${token ? `authorization: Bearer ${token}\r\n` : ""}`;
  }

  /** Rejects unless the status is 2xx. */
  send(method, path, body) {
    const json = body === undefined ? "" : JSON.stringify(body);
    const connection = this.#idle.pop() ?? this.#connect();
    return new Promise((resolve, reject) => {
      connection.reject = reject;
      connection.settle = (status, text) => {
        if (status < 300) resolve(text ? JSON.parse(text) : undefined);
        else reject(new Error(`${method} ${path} gave ${status}: ${text}`));
      };
      const type = json && "content-type: application/json\r\n";
      connection.socket.write(
        `${method} ${path} ${this.head}${type}content-length: ${Buffer.byteLength(json)}\r\n\r\n${json}`,
      );
    });
  }

  /** Calls `onLine` for each line of a reply that stays open. Resolves, at the first, to a function that closes it. */
  stream(path, body, onLine) {
    const options = { host: "127.0.0.1", port: this.port, path, headers: this.headers, agent: false };
    const sent = body ? request({ ...options, method: "POST" }).end(JSON.stringify(body)) : get(options);
    return new Promise((resolve, reject) => {
      let unfinished = "";
      sent.on("error", reject).on("response", (response) => {
        if (response.statusCode !== 200) reject(new Error(`${path} gave ${response.statusCode}`));
        response.on("error", reject).setEncoding("latin1");
        response.on("data", (text) => {
          const lines = (unfinished + text).split("\n");
          unfinished = lines.pop();
          lines.forEach(onLine);
          resolve(() => sent.destroy());
        });
      });
    });
  }

  #connect() {
    const socket = connect({ host: "127.0.0.1", port: this.port, noDelay: true }).setEncoding("latin1");
    const connection = { socket };
    let received = "";
    socket.on("data", (text) => {
      const body = bodyOf((received += text));
      if (body === undefined) return;
      const status = Number(received.slice(9, 12));
      received = "";
      this.#idle.push(connection);
      connection.settle(status, body);
    });
    socket.on("error", (error) => connection.reject(error));
    socket.on("close", () => {
      this.#idle = this.#idle.filter((other) => other !== connection);
      connection.reject(new Error("The server closed the connection"));
    });
    return connection;
  }
}
