import type { components, paths } from "./openapi-types.js";

export type Schemas = components["schemas"];

type Method = "get" | "put" | "post" | "patch" | "delete";
export type WorkflowPath = "/v1/workflows/{id}";

/** Every route of the OpenAPI document, such as `"GET /v1/workflows/{id}/tasks"`. */
export type Route = {
  [Path in keyof paths]: {
    [Verb in Method]: paths[Path] extends Record<Verb, object> ? `${Uppercase<Verb>} ${Path}` : never;
  }[Method];
}[keyof paths];

type Shortened<Full> = Full extends `${infer Verb} ${WorkflowPath}${infer Rest}` ? `${Verb} W${Rest}` : never;

/** A route inside a workflow, such as `"GET W/tasks"`. */
export type WorkflowRoute = Shortened<Route>;

type Written<Name> = Name extends `${infer Verb} W${infer Rest}` ? `${Verb} ${WorkflowPath}${Rest}` : Name;
type At<Holder, Key> = Key extends keyof Holder ? NonNullable<Holder[Key]> : never;
type Operation<Name> =
  Written<Name> extends `${infer Verb} ${infer Path}` ? At<At<paths, Path>, Lowercase<Verb>> : never;
type JsonIn<Content> = Content[keyof Content & `application/${string}json`];
type JsonTypes<Content> = Omit<Content, "application/x-ndjson">;

/** A member may also be given as `undefined`. */
export type Loose<Members> = {
  [Key in keyof Members]: undefined extends Members[Key] ? Members[Key] | undefined : Members[Key];
};

export type QueryOf<Name> = Loose<At<At<Operation<Name>, "parameters">, "query">>;
export type BodyOf<Name> = JsonIn<JsonTypes<At<At<Operation<Name>, "requestBody">, "content">>>;

type Responses<Name> = At<Operation<Name>, "responses">;
export type ReplyOf<Name> =
  | At<At<At<Responses<Name>, 200 | 201 | 202>, "content">, "application/json">
  | (204 extends keyof Responses<Name> ? undefined : never);
export type ItemOf<Name> = ReplyOf<Name> extends { items: (infer Item)[] } ? Item : never;

/** Those of the routes that answer with `{items, next}`. */
export type Paged<Name> = Name extends `GET ${string}`
  ? "cursor" extends keyof QueryOf<Name>
    ? Name
    : never
  : never;

type Bytes = string | Uint8Array | ArrayBuffer | Blob;
type Stream = ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** A stream can be sent only once. To have it retried, give a function that opens it. */
export type RawBody = Bytes | Stream | (() => Bytes | Stream);

export interface RequestOptions {
  readonly headers?: Readonly<Record<string, string | undefined>> | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Random by default. Give your own to make a write safe across restarts of your program. */
  readonly idempotencyKey?: string | undefined;
}

/** The parts of a request, unchecked. */
export interface RequestParts extends RequestOptions {
  readonly params?: Readonly<Record<string, string | number>> | undefined;
  readonly query?: object | undefined;
  readonly body?: unknown;
  /** Sent as it is, in place of `body`. */
  readonly rawBody?: RawBody | undefined;
  readonly contentType?: string | undefined;
}

type ParamNames<Name> = Name extends `${string}{${infer Param}}${infer Rest}`
  ? Param | ParamNames<Rest>
  : never;

type Parts<Name> = Omit<RequestParts, "params" | "query" | "body"> & {
  readonly query?: QueryOf<Name> | undefined;
  readonly body?: Loose<BodyOf<Name>> | undefined;
};

/** The argument after the route, which may be left out unless the route has parameters. */
export type PartsOf<Name> = [ParamNames<Name>] extends [never]
  ? [parts?: Parts<Name>]
  : [parts: Parts<Name> & { readonly params: Record<ParamNames<Name>, string | number> }];
