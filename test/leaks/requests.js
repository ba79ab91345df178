import { openApiDocument } from "../../src/http/openapi.js";
import { recipes } from "./recipes.js";

const document = JSON.parse(JSON.stringify(await openApiDocument()));

export const resolve = (schema) =>
  schema?.$ref ? document.components.schemas[schema.$ref.split("/").pop()] : schema;

/** Every route of the document that the code generates now, reads first. */
export const operations = Object.entries(document.paths)
  .flatMap(([url, methods]) =>
    Object.entries(methods).map(([method, { operationId, parameters = [], requestBody }]) => {
      const [type, media] = Object.entries(requestBody?.content ?? {})[0] ?? [];
      const body = media && { type, example: media.example, schema: resolve(media.schema) };
      return { id: operationId, method: method.toUpperCase(), url, parameters, body };
    }),
  )
  .toSorted((a, b) => Number(b.method === "GET") - Number(a.method === "GET"));

/** Real values for a parameter. `{id}` and `{name}` mean what the segment before them says. */
export function valuesFor({ values }, { url }, { name, in: place }) {
  const collection = place === "path" && new RegExp(`(\\w+)/\\{${name}\\}`).exec(url)?.[1];
  return values[["id", "name"].includes(name) ? collection : name] ?? [];
}

/** A request that should succeed for a caller with the right: the route's example, with real ids. */
export async function fittingRequest(world, operation, caller) {
  const request = { path: {}, query: {}, header: {}, body: operation.body?.example };
  for (const parameter of operation.parameters.filter(({ required }) => required))
    request[parameter.in][parameter.name] = valuesFor(world, operation, parameter)[0] ?? parameter.example;
  if (request.body?.constructor === Object) {
    const { ifVersion: _version, ifVersions: _versions, reads: _reads, ...example } = request.body;
    for (const name of Object.keys(example)) example[name] = world.values[name]?.[0] ?? example[name];
    request.body = example;
  }
  return changed(request, await recipes[operation.id]?.(world, caller));
}

export function changed(request, { path, query, header, body } = {}) {
  const merges = body?.constructor === Object && request.body?.constructor === Object;
  return {
    path: { ...request.path, ...path },
    query: { ...request.query, ...query },
    header: { ...request.header, ...header },
    body: merges ? { ...request.body, ...body } : body === undefined ? request.body : body,
  };
}

/** JSON text that goes into a body or URL as it is, such as a number that JavaScript cannot hold. */
export const raw = (text) => `<raw>${text}</raw>`;
const unwrap = (text) => text.replace(/"?<raw>(.*?)<\/raw>"?/g, "$1");
const textOf = (value) => unwrap(typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
const encode = (value) =>
  textOf(value).replace(/[^]/gu, (sign) => (sign.isWellFormed() ? encodeURIComponent(sign) : "%ED%A0%BE"));

/** Gives `{ status, text, headers, label }`. */
export async function send(caller, operation, { path, query, header, body }) {
  const search = Object.entries(query).map(([name, value]) => `${name}=${encode(value)}`);
  const url = `${operation.url.replace(/\{(\w+)\}/g, (_, name) => encode(path[name]))}?${search.join("&")}`;
  const type = operation.body?.type;
  const sent = type?.endsWith("json") && !type.endsWith("ndjson") ? unwrap(JSON.stringify(body)) : body;
  const headers = Object.entries(header).map(([name, value]) => [
    name,
    Buffer.from(textOf(value).replace(/\p{Cc}/gu, "\x80")).toString("latin1"),
  ]);
  const response = await fetch(caller.base + url, {
    method: operation.method,
    headers: { ...caller.headers, ...(type && { "content-type": type }), ...Object.fromEntries(headers) },
    body: sent,
    signal: AbortSignal.timeout(60_000),
  });
  const isEndless = operation.method === "GET" && /event-stream/.test(response.headers.get("content-type"));
  return {
    status: response.status,
    headers: JSON.stringify([...response.headers]),
    text: await (isEndless ? untilQuiet(response.body) : response.text()),
    label: `${operation.method} ${url.slice(0, 200)} ${JSON.stringify(header).slice(0, 100)} ${String(sent).slice(0, 400)}`,
  };
}

async function untilQuiet(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  const quiet = () => new Promise((done) => setTimeout(done, 150, {}));
  let text = "";
  for (let piece; (piece = (await Promise.race([reader.read(), quiet()])).value);) text += piece;
  await reader.cancel();
  return text;
}
