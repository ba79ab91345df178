import { type Dispatcher, request } from "undici";
import { type ClientOptions, Stateboard } from "../client/index.js";
import { type TextReply, settingsOf } from "../client/settings.js";
import { Transport } from "../client/transport.js";

/** Takes a fraction of the CPU of Node's `fetch`, and goes through the same global dispatcher, so a proxy still applies. */
async function fetchText(url: string, { method, headers, body, signal }: RequestInit): Promise<TextReply> {
  const reply = await request(url, {
    method: method as Dispatcher.HttpMethod,
    headers: headers as Headers,
    body: body as string | null,
    signal,
  });
  return {
    ok: reply.statusCode < 300,
    status: reply.statusCode,
    headers: { get: (name) => reply.headers[name]?.toString() ?? null },
    text: () => reply.body.text(),
  };
}

export function clientOf(options: ClientOptions & { readonly client?: Stateboard | undefined }): Stateboard {
  return (
    options.client ??
    new Stateboard(new Transport({ ...settingsOf(options), ...(!options.fetch && { fetchText }) }))
  );
}
