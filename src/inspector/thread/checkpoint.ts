import type { Schemas, Workflow } from "../../client/index.js";
import { isJsonObject } from "../../kernel/json/value.js";
import { exactJson } from "../../mcp/exact-json.js";

// The forms in this file are those of `docs/langgraph-storage.md`.

interface Packed {
  readonly text?: string;
  readonly base64?: string;
}
type Reference = Packed & { type: string; link?: string };
type Link = Packed & { head: number; tail: number; base?: string };

/** LangGraph's own, for routing. */
const HIDDEN_CHANNEL = /^(branch:|join:|start:|__)/;
const JSON_TYPES = ["json", "msgpack-json"];
const LAST_PYTHON_CONSTRUCTOR = 5;

/** The channels of the newest checkpoint, as plain JSON. One that is erased, binary or encrypted is undefined. */
export async function channelValues(api: Workflow, at: number | undefined): Promise<Map<string, unknown>> {
  const [newest] = (await api.call("GET W/fields", { query: { prefix: "checkpoints/~", limit: 1, at } }))
    .items;
  const stored = newest && (await documentOf<{ channels: [string, Reference][] }>(api, newest));
  const shown = stored?.channels.filter(([name]) => !HIDDEN_CHANNEL.test(name)) ?? [];
  return new Map(
    await Promise.all(shown.map(async ([name, value]) => [name, await read(api, value)] as const)),
  );
}

async function documentOf<Document>(
  api: Workflow,
  { value, version }: Schemas["Field"],
): Promise<Document | undefined> {
  const prefix = (value as { $parts?: string } | undefined)?.$parts;
  if (prefix === undefined) return value as Document | undefined;
  const parts = await api.fields({ prefix, at: version }).all();
  if (parts.some(({ erased }) => erased)) return undefined;
  return JSON.parse(parts.map((part) => part.value as string).join("")) as Document;
}

async function read(api: Workflow, reference: Reference): Promise<unknown> {
  if (reference.type === "null") return null;
  if (!JSON_TYPES.includes(reference.type)) return undefined;
  const bytes = reference.link === undefined ? unpack(reference) : await rebuild(api, reference.link);
  return bytes && withoutClasses(exactJson.parse(new TextDecoder().decode(bytes)));
}

function unpack({ text, base64 = "" }: Packed): Uint8Array {
  if (text !== undefined) return new TextEncoder().encode(text);
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

async function rebuild(api: Workflow, path: string): Promise<Uint8Array | undefined> {
  const prefix = path.slice(0, path.lastIndexOf("/"));
  const chain = new Map(
    (await api.fields({ prefix, limit: 1000 }).all()).map((field) => [field.path, field]),
  );
  const links: (Link & { middle: Uint8Array })[] = [];
  for (let next: string | undefined = path; next !== undefined;) {
    const field = chain.get(next);
    // So that links which someone has edited into a circle end too.
    chain.delete(next);
    const link: Link | undefined = field && (await documentOf<Link>(api, field));
    if (!link) return undefined;
    links.push({ ...link, middle: unpack(link) });
    next = link.base === undefined ? undefined : `${prefix}/${link.base}`;
  }
  const bytes = new Uint8Array(links.reduce((sum, { middle }) => sum + middle.length, 0));
  let length = 0;
  for (const { head, middle, tail } of links.reverse()) {
    bytes.copyWithin(head + middle.length, length - tail, length);
    bytes.set(middle, head);
    length = head + middle.length + tail;
  }
  return bytes.subarray(0, length);
}

/** Takes off what either language's serializer wraps around an object. */
function withoutClasses(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutClasses);
  if (!isJsonObject(value)) return value;
  const { lc, type, id, kwargs, args, $ext } = value as Record<string, unknown>;
  if (Array.isArray($ext)) {
    const [code, data] = $ext as [number, unknown[]];
    return withoutClasses(code <= LAST_PYTHON_CONSTRUCTOR ? data[2] : data);
  }
  if (lc === 2 && type === "undefined") return null;
  if (lc === 2 && Array.isArray(args)) return withoutClasses(args[0] ?? null);
  const members =
    lc === 1 && Array.isArray(id) ? { type: id.at(-1) as unknown, ...(kwargs as object) } : value;
  return Object.fromEntries(Object.entries(members).map(([key, member]) => [key, withoutClasses(member)]));
}
