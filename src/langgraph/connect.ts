import type { Dispatcher } from "undici";
import { type ClientOptions, Stateboard } from "../client/index.js";
import { type TextReply, settingsOf } from "../client/settings.js";
import { Transport } from "../client/transport.js";

const loadUndici = () => import("undici");
let undici: ReturnType<typeof loadUndici> | undefined;

/** Takes a fraction of the CPU of Node's `fetch`, and goes through the same global dispatcher, so a proxy still applies. */
async function fetchText(url: string, init: RequestInit): Promise<TextReply> {
  // A program that has replaced `fetch`, or that runs on another runtime, relies on its own.
  if (!String(fetch).includes("internal/deps/undici")) return fetch(url, init);
  const { request } = await (undici ??= loadUndici());
  const { method, headers, body, signal } = init;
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
