import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OlderStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OlderHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { onTestFinished } from "vitest";
import { cliPath } from "../support/process.js";

const info = { name: "test", version: "1" };
const REVISIONS = {
  "2026-07-28": {
    client: () => new Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    Http: StreamableHTTPClientTransport,
    Stdio: StdioClientTransport,
  },
  "2025-11-25": { client: () => new OlderClient(info), Http: OlderHttp, Stdio: OlderStdio },
};

/** An SDK client with a caller's credentials. `call` gives a tool's text, and `ok` its JSON. */
export async function connect(
  caller,
  { revision = "2026-07-28", over = "http", workflow = caller.base.split("/v1/workflows/")[1] } = {},
) {
  const { client: create, Http, Stdio } = REVISIONS[revision];
  const url = new URL(workflow ? `/mcp?workflow=${workflow}` : "/mcp", caller.base);
  const agent = caller.headers["stateboard-agent"];
  const client = create();
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    over === "http"
      ? new Http(url, { requestInit: { headers: caller.headers } })
      : new Stdio({
          command: process.execPath,
          args: [cliPath, "mcp", "--workflow", workflow, ...(agent ? ["--agent", agent] : [])],
          env: { STATEBOARD_URL: url.origin, STATEBOARD_TOKEN: caller.headers.authorization.split(" ")[1] },
        }),
  );
  onTestFinished(() => client.close());
  async function call(name, input = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { isError, text: content.map(({ text }) => text).join("\n") };
  }
  async function ok(name, input) {
    const { isError, text } = await call(name, input);
    if (isError) throw new Error(text);
    return JSON.parse(text);
  }
  return { client, call, ok, errors };
}

/** A tool call as text, with digits that a JavaScript client could not send. */
export function rawCall(name, argumentsText) {
  return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${argumentsText}}}`;
}
